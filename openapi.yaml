openapi: 3.1.0
info:
  title: Stele
  version: 0.3.0
  summary: Restores photographs of damaged inscriptions and papyri.
  description: >-
    Send a key as `Authorization: Bearer KEY`; a service on loopback that has no keys needs none. A
    key sees only its own jobs, uploads and collections, and another's gives 404. Every error is an
    RFC 9457 problem. Every GET also answers HEAD, and every answer has an `X-Request-Id`. Later
    releases may add members to any document.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
security: [{key: []}, {}]

paths:
  /v1/restore:
    post:
      operationId: restore
      summary: Restore a photograph, and wait for it
      description: Closing the connection cancels the job. The job is deleted a day after it ends.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody: {$ref: '#/components/requestBodies/Restoration'}
      responses:
        '200':
          description: The restored picture.
          headers:
            Link:
              description: The job, as `</v1/jobs/ID>; rel="monitor"`. A failed job has it too.
              schema: {type: string}
          content:
            application/octet-stream: {schema: {$ref: '#/components/schemas/Bytes'}}
            image/png: {}
            image/tiff: {}
            image/jp2: {}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: restoreByUrl
      summary: The same for Islandora, with each input by URL
      description: Any option, and any input's URL, may also be a query parameter.
      parameters:
        - {name: Apix-Ldp-Resource, in: header, schema: {type: string}, description: The image's URL.}
        - name: X-Islandora-Args
          in: header
          schema: {type: string}
          description: Flags as `stele restore` takes them, with URLs for files; and `--key KEY`.
      responses:
        '200':
          description: The restored picture, in the format that `Accept` names.
          content:
            image/png: {}
            image/tiff: {}
            image/jp2: {}
        default: {$ref: '#/components/responses/Problem'}

  /v1/align:
    post:
      operationId: align
      summary: Find a reading's letters on a photograph, and wait for their boxes
      description: >-
        It never waits behind a restoration. Closing the connection cancels the job. The job is
        deleted a day after it ends.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody: {$ref: '#/components/requestBodies/Alignment'}
      responses:
        '200':
          description: The boxes. Correct them, and send them back as `letters`.
          headers:
            Link:
              description: The job, as `</v1/jobs/ID>; rel="monitor"`. Its report says what fitted.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Coco'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/detect:
    post:
      operationId: detect
      summary: Propose a mask of a photograph's damage, and wait for it
      description: >-
        It never waits behind a restoration. Closing the connection cancels the job. The job is
        deleted a day after it ends.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody: {$ref: '#/components/requestBodies/Detection'}
      responses:
        '200':
          description: The mask, white on the damage. Correct it, and send it back as `mask`.
          headers:
            Link:
              description: The job, as `</v1/jobs/ID>; rel="monitor"`.
              schema: {type: string}
          content:
            application/octet-stream: {schema: {$ref: '#/components/schemas/Bytes'}}
            image/png: {}
        default: {$ref: '#/components/responses/Problem'}

  /v1/evaluate:
    post:
      operationId: evaluate
      summary: Score a picture against the truth, and wait for its metrics
      description: >-
        It never waits behind a restoration. Closing the connection cancels the job. The job is
        deleted a day after it ends.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody: {$ref: '#/components/requestBodies/Evaluation'}
      responses:
        '200':
          description: The metrics. Where `before` was given, its own are in `metrics_before`.
          headers:
            Link:
              description: The job, as `</v1/jobs/ID>; rel="monitor"`. Its report has the hashes.
              schema: {type: string}
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Metrics'
                  - properties:
                      metrics_before: {$ref: '#/components/schemas/Metrics'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs:
    post:
      operationId: createJob
      summary: Queue a restoration
      description: The job is on disk before the answer, and is kept until it is deleted.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
        - $ref: '#/components/parameters/Prefer'
      requestBody: {$ref: '#/components/requestBodies/Restoration'}
      responses:
        '202':
          description: The job.
          headers:
            Location:
              description: The job's path.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '429': {$ref: '#/components/responses/Busy'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listJobs
      summary: List jobs
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
        - name: status
          in: query
          description: Any of these; repeat it, or put commas between.
          schema: {type: array, items: {$ref: '#/components/schemas/Status'}}
        - {name: kind, in: query, schema: {$ref: '#/components/schemas/Kind'}}
        - {name: needs_review, in: query, schema: {type: boolean}}
        - name: since
          in: query
          description: Created at this time or later.
          schema: {type: string, format: date-time}
        - name: until
          in: query
          description: Created before this time.
          schema: {type: string, format: date-time}
      responses:
        '200':
          description: One page, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [jobs, next]
                properties:
                  jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}
                  next: {$ref: '#/components/schemas/Next'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getJob
      summary: Read a job's status and progress
      parameters:
        - $ref: '#/components/parameters/Prefer'
      responses:
        '200': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteJob
      summary: Delete a job and its files, stopping it if it runs
      responses:
        '204': {description: Deleted.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/cancel:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: cancelJob
      summary: Dismiss a job that has not finished
      description: A finished job is left as it is, with its result.
      responses:
        '200': {$ref: '#/components/responses/Job'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/events:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getEvents
      summary: Follow a job until it ends
      responses:
        '200':
          description: >-
            Server-sent events without a type. Each one's data is the job: at once, and then as it
            changes. The stream ends after the finished job.
          content:
            text/event-stream: {}
        '204': {description: '`Last-Event-ID` shows that the end has been heard.'}
        '429': {$ref: '#/components/responses/Busy'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/result:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getResult
      summary: Fetch the restored picture, or the boxes, mask or metrics of another kind of job
      responses:
        '200':
          description: The job's result.
          content:
            application/octet-stream: {schema: {$ref: '#/components/schemas/Bytes'}}
            image/png: {}
            image/tiff: {}
            image/jp2: {}
            application/json:
              schema:
                anyOf: [{$ref: '#/components/schemas/Coco'}, {$ref: '#/components/schemas/Metrics'}]
        '206': {$ref: '#/components/responses/Part'}
        '304': {$ref: '#/components/responses/Unchanged'}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/report:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getReport
      summary: Fetch the account of what was made up, and from what
      responses:
        '200':
          description: The report, as docs/report.md describes it.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
        '206': {$ref: '#/components/responses/Part'}
        '304': {$ref: '#/components/responses/Unchanged'}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/mask:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getMask
      summary: Fetch the mask that was really used
      responses:
        '200': {$ref: '#/components/responses/Png'}
        '206': {$ref: '#/components/responses/Part'}
        '304': {$ref: '#/components/responses/Unchanged'}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/marked:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getMarked
      summary: Fetch the picture with its restored parts tinted
      responses:
        '200': {$ref: '#/components/responses/Png'}
        '206': {$ref: '#/components/responses/Part'}
        '304': {$ref: '#/components/responses/Unchanged'}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/report.html:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getReportPage
      summary: Fetch the report as a page, with pictures and charts
      responses:
        '200':
          description: One page, which loads nothing else.
          content:
            text/html: {}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/bag:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getBag
      summary: Fetch the inputs, outputs and reports as a bag
      responses:
        '200':
          description: A zipped BagIt bag with PREMIS. It is made as it is sent, so it has no stated length.
          content:
            application/zip: {}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/jobs/{id}/iiif/manifest.json:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: getManifest
      summary: Fetch a IIIF manifest of the original and the restoration
      responses:
        '200':
          description: A manifest of the Presentation API 3. With a key, the URLs in it are signed links.
          content:
            application/ld+json: {}
        '409': {$ref: '#/components/responses/NoResult'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/uploads:
    post:
      operationId: createUpload
      summary: Send a file once, to name it by its hash in any number of jobs
      description: It is kept until it is deleted. Sending it again changes at most its name.
      parameters:
        - name: name
          in: query
          description: The file's name, for reports and for letter boxes.
          schema: {type: string, maxLength: 255}
      requestBody:
        required: true
        description: The file itself, under any other media type too; or a form. At most 4 GiB.
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              additionalProperties: false
              properties:
                file: {type: string, format: binary, minLength: 1}
      responses:
        '201': {$ref: '#/components/responses/Upload'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listUploads
      summary: List uploads
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [uploads, next]
                properties:
                  uploads: {type: array, items: {$ref: '#/components/schemas/Upload'}}
                  next: {$ref: '#/components/schemas/Next'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/uploads/{hash}:
    parameters: [{$ref: '#/components/parameters/Hash'}]
    get:
      operationId: getUpload
      summary: Read an upload, or learn that it need not be sent again
      responses:
        '200': {$ref: '#/components/responses/Upload'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteUpload
      summary: Delete an upload
      description: Jobs and collections that use the file keep it.
      responses:
        '204': {description: Deleted.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/uploads/{hash}/content:
    parameters: [{$ref: '#/components/parameters/Hash'}]
    get:
      operationId: getContent
      summary: Fetch an upload, or any file of the key's jobs and collections
      responses:
        '200':
          description: The file.
          content:
            application/octet-stream: {}
        '206': {$ref: '#/components/responses/Part'}
        '304': {$ref: '#/components/responses/Unchanged'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/collections:
    post:
      operationId: createCollection
      summary: Keep a set of exemplars and their letters under a new name
      description: A name that is taken gives 409.
      parameters:
        - {name: name, in: query, required: true, schema: {$ref: '#/components/schemas/Name'}}
      requestBody: {$ref: '#/components/requestBodies/Exemplars'}
      responses:
        '201': {$ref: '#/components/responses/Collection'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listCollections
      summary: List collections
      parameters:
        - $ref: '#/components/parameters/Limit'
        - $ref: '#/components/parameters/Cursor'
      responses:
        '200':
          description: One page, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [collections, next]
                properties:
                  collections: {type: array, items: {$ref: '#/components/schemas/Collection'}}
                  next: {$ref: '#/components/schemas/Next'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/collections/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {$ref: '#/components/schemas/Name'}}
    put:
      operationId: putCollection
      summary: Make or replace a collection
      description: Jobs that were accepted earlier keep the files that it had then.
      requestBody: {$ref: '#/components/requestBodies/Exemplars'}
      responses:
        '200': {$ref: '#/components/responses/Collection'}
        '201': {$ref: '#/components/responses/Collection'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getCollection
      summary: Read a collection
      responses:
        '200': {$ref: '#/components/responses/Collection'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteCollection
      summary: Delete a collection
      responses:
        '204': {description: Deleted.}
        default: {$ref: '#/components/responses/Problem'}

  /v1/webhooks/secret:
    get:
      operationId: getWebhookSecret
      summary: The secret with which this key's webhooks are signed
      responses:
        '200': {$ref: '#/components/responses/WebhookSecret'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: renewWebhookSecret
      summary: Replace that secret
      responses:
        '200': {$ref: '#/components/responses/WebhookSecret'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/links:
    post:
      operationId: createLink
      summary: Sign a link, by which a viewer or an `img` reads a job or a file without a key
      description: >-
        The link serves GET, to any site, for its path and every path beneath it. It ends early if
        its key is revoked or rotated.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [path]
              additionalProperties: false
              properties:
                path:
                  type: string
                  pattern: '^/(v1/jobs|v1/uploads|iiif)(/[-A-Za-z0-9._,:!^]+)+$'
                  description: '`/v1/jobs/ID`, `/v1/uploads/HASH`, `/iiif/HASH`, or a path beneath one.'
                seconds: {type: integer, minimum: 1, maximum: 31622400, default: 3600}
      responses:
        '201':
          description: The link.
          content:
            application/json:
              schema:
                type: object
                required: [url, path, expires]
                properties:
                  url: {type: string}
                  path: {type: string, description: The URL without its scheme and host.}
                  expires: {type: string, format: date-time}
        default: {$ref: '#/components/responses/Problem'}

  /iiif/{hash}:
    parameters: [{$ref: '#/components/parameters/Hash'}]
    get:
      operationId: findImage
      summary: Be sent to a picture's description
      responses:
        '303':
          description: The description is elsewhere.
          headers:
            Location:
              description: Its `info.json`.
              schema: {type: string}
        default: {$ref: '#/components/responses/Problem'}

  /iiif/{hash}/info.json:
    parameters: [{$ref: '#/components/parameters/Hash'}]
    get:
      operationId: describeImage
      summary: Read a picture's size and tiles, for a IIIF viewer
      description: >-
        The IIIF Image API 3 at level 2, for any picture among your uploads, collections and jobs.
      responses:
        '200':
          description: The image service.
          content:
            application/ld+json:
              schema:
                type: object
                required: [id, width, height]
                properties:
                  id: {type: string, description: 'Its URL, as a signed link where a key is needed.'}
                  width: {type: integer, description: As displayed.}
                  height: {type: integer}
        default: {$ref: '#/components/responses/Problem'}

  /iiif/{hash}/{region}/{size}/{rotation}/{quality}.{format}:
    parameters: [{$ref: '#/components/parameters/Hash'}]
    get:
      operationId: viewImage
      summary: Fetch part of a picture at any size, upright and in sRGB
      parameters:
        - name: region
          in: path
          required: true
          description: '`full`, `square`, `x,y,w,h` or `pct:x,y,w,h`.'
          schema: {type: string, examples: [full]}
        - name: size
          in: path
          required: true
          description: '`max`, `w,`, `,h`, `w,h`, `!w,h` or `pct:n`; with `^` first to enlarge.'
          schema: {type: string, examples: [max]}
        - name: rotation
          in: path
          required: true
          description: A multiple of 90 degrees clockwise; with `!` first to mirror.
          schema: {type: string, examples: ['0']}
        - name: quality
          in: path
          required: true
          schema: {type: string, enum: [default, color, gray, bitonal]}
        - {name: format, in: path, required: true, schema: {type: string, enum: [jpg, png]}}
      responses:
        '200':
          description: The view, of at most 25 megapixels.
          content:
            application/octet-stream: {schema: {$ref: '#/components/schemas/Bytes'}}
            image/jpeg: {}
            image/png: {}
        default: {$ref: '#/components/responses/Problem'}

  /metrics:
    get:
      operationId: getMetrics
      summary: Read counts of jobs and requests, for Prometheus
      responses:
        '200':
          description: Prometheus's text format.
          content:
            text/plain: {}
        default: {$ref: '#/components/responses/Problem'}

  /healthz:
    get:
      operationId: getHealth
      summary: Ask whether the daemon is alive
      security: []
      responses:
        '200': {$ref: '#/components/responses/Ok'}
        default: {$ref: '#/components/responses/Problem'}

  /readyz:
    get:
      operationId: getReadiness
      summary: Ask whether weights are installed and a worker is running
      security: []
      responses:
        '200': {$ref: '#/components/responses/Ok'}
        default: {$ref: '#/components/responses/Problem'}

  /openapi.yaml:
    get:
      operationId: getContract
      summary: Fetch this document
      security: []
      responses:
        '200':
          description: This document.
          content:
            application/yaml: {}
        default: {$ref: '#/components/responses/Problem'}

  /openapi.json:
    get:
      operationId: getContractAsJson
      summary: Fetch this document as JSON
      security: []
      responses:
        '200':
          description: This document.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: '#/components/responses/Problem'}

  /reference:
    get:
      operationId: getReference
      summary: Read this document as a page
      security: []
      responses:
        '200':
          description: The page.
          content:
            text/html: {}
        default: {$ref: '#/components/responses/Problem'}

  /web/{path}:
    get:
      operationId: getWebFile
      summary: Fetch a file of the workbench or of its sample
      security: []
      parameters:
        - {name: path, in: path, required: true, schema: {type: string, examples: [sample/image.png]}}
      responses:
        '200':
          description: The file.
          content:
            '*/*': {}
        default: {$ref: '#/components/responses/Problem'}

  /:
    get:
      operationId: getIndex
      summary: Find the release and where to start
      security: []
      responses:
        '200':
          description: The service's name, version and links; or the workbench, if `Accept` names HTML.
          content:
            text/html: {}
            application/json:
              schema: {type: object}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: From `stele keys create`.}

  parameters:
    Hash:
      name: hash
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Sha256'}
    Limit:
      name: limit
      in: query
      schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
    Cursor:
      name: cursor
      in: query
      description: As in the `next` of the page before.
      schema: {type: string, pattern: '^[1-9][0-9]{0,17}_[A-Za-z0-9][-A-Za-z0-9._]{0,63}$'}
    Prefer:
      name: Prefer
      in: header
      description: '`wait=N` holds the answer until the job ends, for up to N seconds (at most 3,600).'
      schema: {type: string, examples: [wait=1]}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        A repeat gets the same job, for as long as that exists; the same key with other files or
        options gets 422.
      schema: {type: string, pattern: '^[!-~]([ -~]{0,253}[!-~])?$'}
    Id:
      name: id
      in: path
      required: true
      schema: {type: string, format: uuid}

  requestBodies:
    Restoration:
      required: true
      description: >-
        Inputs, with options beside them or in the query. An unknown or repeated name is refused.
        By default a multipart body may hold 4 GiB, a JSON one 64 MiB, and either 64 exemplars.
      content:
        multipart/form-data:
          schema:
            allOf:
              - $ref: '#/components/schemas/FormInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]
              - oneOf: [{required: [mask]}, {required: [mask_from]}]
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/JsonInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]
              - oneOf: [{required: [mask]}, {required: [mask_from]}]

    Detection:
      required: true
      description: >-
        As for a restoration. A transcription helps. With a mask, nothing is proposed, and that
        comes back as it was understood.
      content:
        multipart/form-data:
          schema:
            allOf:
              - $ref: '#/components/schemas/FormInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/JsonInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]

    Alignment:
      required: true
      description: As for a restoration, but with a transcription, and with or without a mask.
      content:
        multipart/form-data:
          schema:
            allOf:
              - $ref: '#/components/schemas/FormInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image, transcription]
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/JsonInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image, transcription]

    Evaluation:
      required: true
      description: The picture to score as `image`, with a `reference`, a `reference_text` or a `mask`.
      content:
        multipart/form-data:
          schema:
            allOf:
              - $ref: '#/components/schemas/FormInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/JsonInputs'
              - $ref: '#/components/schemas/Options'
              - $ref: '#/components/schemas/Queueing'
              - required: [image]

    Exemplars:
      required: true
      content:
        multipart/form-data:
          schema:
            type: object
            required: [exemplar]
            additionalProperties: false
            properties:
              exemplar: {type: array, minItems: 1, items: {type: string, format: binary}}
              exemplar_letters: {type: string, format: binary}
        application/json:
          schema:
            type: object
            required: [exemplar]
            additionalProperties: false
            properties:
              exemplar:
                oneOf:
                  - $ref: '#/components/schemas/EncodedFile'
                  - {type: array, minItems: 1, items: {$ref: '#/components/schemas/EncodedFile'}}
              exemplar_letters: {$ref: '#/components/schemas/CocoFile'}

  responses:
    WebhookSecret:
      description: The secret, as libraries for Standard Webhooks take it.
      content:
        application/json:
          schema:
            type: object
            required: [secret]
            properties:
              secret: {type: string, pattern: ^whsec_}
    Upload:
      description: The upload.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Upload'}
    Collection:
      description: The collection.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Collection'}
    Part:
      description: The bytes that `Range` asked for.
    Unchanged:
      description: '`If-None-Match` names the `ETag`, which is the SHA-256 of the file.'
    Busy:
      description: The key has too many jobs waiting, or too many streams open.
      headers:
        Retry-After:
          description: Seconds.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Job:
      description: The job as it now stands.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Job'}
    Png:
      description: The picture.
      content:
        application/octet-stream: {schema: {$ref: '#/components/schemas/Bytes'}}
        image/png: {}
    Ok:
      description: It is.
      content:
        application/json:
          schema:
            type: object
            properties:
              status: {const: ok}
    NoResult:
      description: The job has not finished, has failed, was dismissed, or has no such output.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Problem:
      description: What was wrong, and with which input.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}

  schemas:
    FormInputs:
      type: object
      properties:
        image: {type: string, format: binary, description: The damaged picture.}
        mask: {type: string, format: binary, description: 'Light where damaged; or SVG shapes, or IIIF or Web Annotation JSON.'}
        face: {type: string, format: binary, description: Light where the written face is.}
        exemplar:
          type: array
          items: {type: string, format: binary}
          description: Intact pictures of like writing. Without one, the rest of `image` serves.
        transcription:
          type: string
          format: binary
          description: Leiden, Leiden+ or EpiDoc in UTF-8, as a file or a plain field.
        letters: {type: string, format: binary, description: COCO letter boxes on `image`.}
        exemplar_letters:
          type: string
          format: binary
          description: COCO letter boxes on the exemplars, matched by file name.
        reference: {type: string, format: binary, description: "The undamaged picture, for metrics alone."}
        reference_text: {type: string, format: binary, description: "The true text, for metrics alone."}
        before: {type: string, format: binary, description: "In an evaluation, the unrestored picture."}

    JsonInputs:
      type: object
      properties:
        image: {$ref: '#/components/schemas/EncodedFile'}
        mask: {$ref: '#/components/schemas/MaskFile'}
        face: {$ref: '#/components/schemas/MaskFile'}
        exemplar:
          oneOf:
            - $ref: '#/components/schemas/EncodedFile'
            - {type: array, items: {$ref: '#/components/schemas/EncodedFile'}}
        transcription: {$ref: '#/components/schemas/TextFile'}
        letters: {$ref: '#/components/schemas/CocoFile'}
        exemplar_letters: {$ref: '#/components/schemas/CocoFile'}
        reference: {$ref: '#/components/schemas/EncodedFile'}
        reference_text: {$ref: '#/components/schemas/TextFile'}
        before: {$ref: '#/components/schemas/EncodedFile'}

    EncodedFile:
      oneOf:
        - {type: string, minLength: 1, description: 'A file in base64, or a base64 `data:` URI.'}
        - $ref: '#/components/schemas/UploadedFile'
        - $ref: '#/components/schemas/LinkedFile'

    UploadedFile:
      type: object
      description: An upload, or any file of the key's jobs and collections.
      required: [upload]
      additionalProperties: false
      properties:
        upload: {$ref: '#/components/schemas/Sha256'}
        name: {type: string, description: In place of the name that it was sent with.}

    Bytes:
      type: string
      format: binary
      description: >-
        A file, for client generators that know no other type of one. The answer's `Content-Type`
        is one of the others listed.

    LinkedFile:
      type: object
      description: A file, or a IIIF image service, on a host that the operator allows.
      required: [url]
      additionalProperties: false
      properties:
        url: {type: string}
        name: {type: string, description: In place of the URL's last part.}

    Sha256: {type: string, pattern: '^[0-9a-f]{64}$'}

    Name: {type: string, pattern: '^[A-Za-z0-9][-A-Za-z0-9._]{0,63}$'}

    Next: {type: [string, 'null'], description: The path of the next page; null on the last.}

    Status: {type: string, enum: [accepted, running, successful, failed, dismissed]}

    Kind: {type: string, enum: [restore, align, detect, evaluate]}

    Queueing:
      type: object
      description: Options that only the service takes.
      properties:
        priority:
          type: integer
          minimum: -100
          maximum: 100
          description: Among a key's waiting jobs, the highest goes first; 0 when absent
        deadline:
          description: The job fails unless it has finished by this time, or in this many seconds
          oneOf:
            - {type: number, exclusiveMinimum: 0, maximum: 31622400}
            - {type: string, format: date-time}
        webhook:
          type: string
          maxLength: 2047
          description: A URL to which the job is POSTed when it ends; the operator must allow its host
        collection:
          $ref: '#/components/schemas/Name'
          description: Add this collection's exemplars and their letters

    Upload:
      type: object
      required: [id, name, size, created, links]
      properties:
        id: {$ref: '#/components/schemas/Sha256'}
        name: {type: [string, 'null']}
        size: {type: integer, description: Bytes.}
        created: {type: string, format: date-time}
        links:
          type: object
          description: 'Paths by name: `self`, `content` and `iiif`.'
          additionalProperties: {type: string}

    Collection:
      type: object
      required: [name, created, exemplars, exemplar_letters, links]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        created: {type: string, format: date-time}
        exemplars: {type: array, items: {$ref: '#/components/schemas/StoredFile'}}
        exemplar_letters: {oneOf: [{$ref: '#/components/schemas/StoredFile'}, {type: 'null'}]}
        links: {type: object, additionalProperties: {type: string}}

    StoredFile:
      type: object
      required: [hash, size]
      properties:
        role:
          type: string
          description: >-
            In a job: an input's name, or `result`, `report`, `mask`, `marked` or `previews`, which holds
            the small pictures in `report.html`.
        name: {type: string, description: Of an input.}
        media_type: {type: string, description: Of an output.}
        hash: {$ref: '#/components/schemas/Sha256'}
        size: {type: integer, description: Bytes.}

    TextFile:
      oneOf:
        - $ref: '#/components/schemas/EncodedFile'
        - type: object
          required: [text]
          additionalProperties: false
          properties:
            text: {type: string}

    MaskFile:
      description: A picture; or IIIF or Web Annotation JSON, or SVG, in any of a text's forms.
      oneOf:
        - $ref: '#/components/schemas/TextFile'
        - type: object
          description: The JSON itself.
          minProperties: 1
          not: {anyOf: [{required: [text]}, {required: [upload]}, {required: [url]}]}

    CocoFile:
      oneOf:
        - $ref: '#/components/schemas/TextFile'
        - $ref: '#/components/schemas/Coco'

    Box:
      type: array
      description: x, y, width and height, in the pixels of the picture as displayed.
      items: {type: number}
      minItems: 4
      maxItems: 4

    Coco:
      type: object
      required: [images, categories, annotations]
      properties:
        images:
          type: array
          items:
            type: object
            required: [id]
            properties:
              id: {type: [integer, string]}
              file_name: {type: string}
              width: {type: integer, description: 0 where unknown.}
              height: {type: integer}
        categories:
          type: array
          items:
            type: object
            required: [id, name]
            properties:
              id: {type: [integer, string]}
              name: {type: string, description: A letter.}
        annotations:
          type: array
          items:
            type: object
            required: [image_id, category_id, bbox]
            properties:
              image_id: {type: [integer, string]}
              category_id: {type: [integer, string]}
              bbox: {$ref: '#/components/schemas/Box'}
              tags:
                type: object
                properties:
                  BaseType: {type: array, items: {type: string}, examples: [[bt1]]}
              stele: {$ref: '#/components/schemas/Pin'}

    Pin:
      type: object
      description: Which letter of the reading a box is, and which glyph to draw there.
      properties:
        character: {type: string, description: For the eye only; the category decides.}
        text_part: {type: integer, minimum: 1}
        line: {type: string, description: The edition's own number.}
        position: {type: integer, minimum: 1, description: Among the line's letters.}
        status: {type: string, enum: [found, mended, supplied, missing]}
        source:
          type: object
          required: [name, box]
          properties:
            name: {type: string, description: The image's or an exemplar's.}
            box: {$ref: '#/components/schemas/Box'}

    Options:
      type: object
      description: Any option may also be given as a string. In JSON, null means absent.
      properties:
        method:
          type: string
          enum: [auto, mesa, mesa-paper, surface, dip-denoise, dip-inpaint, dncnn, drunet, esrgan, deepfill]
          default: auto
          description: "How to restore: strokes, letters and surface; texture alone; blank surface; or by a network that learns"
        damage:
          type: string
          enum: [auto, lost, worn]
          default: auto
          description: Whether faint letters survive under the mask; auto decides place by place
        mask_from:
          type: string
          enum: [detector, reading]
          description: "Propose the mask: from what looks like damage, or the reading's lost letters"
        surface:
          type: string
          enum: [auto, strip, deepfill]
          default: auto
          description: Make blank surface from many small patches, one tiled strip, or DeepFillv2
        glyphs:
          type: string
          enum: [best, random]
          default: best
          description: Which intact example of a letter to copy
        erasures:
          type: string
          enum: [keep, restore]
          default: keep
          description: Whether to draw letters that were erased in antiquity
        text_part:
          type: integer
          minimum: 1
          maximum: 100000
          description: Which text part of the edition the image shows, from 1; worked out when absent
        lines:
          type: string
          maxLength: 63
          description: Which of its lines the image shows, such as 3-7; worked out when absent
        iterations:
          type: integer
          minimum: 0
          maximum: 100000
          description: The most steps of L-BFGS or of training; each method has its default
        tolerance:
          type: number
          minimum: 0
          maximum: 1
          default: 0.001
          description: Stop when ten steps lower the loss by less than this share
        max_seconds:
          type: number
          minimum: 0.001
          maximum: 604800
          description: Stop optimizing this long after the start, and keep the best so far
        layer_weights:
          oneOf:
            - {type: string, enum: [letters, equal]}
            - {type: array, items: {type: number, minimum: 0}, minItems: 5, maxItems: 5}
            - {type: string, pattern: '^\[?[0-9.]', examples: ['1,1,1,0,0']}
          description: Each layer's share of the loss, from shallow to deep; each method has its default
        exemplar_rule:
          type: string
          enum: [min, mean]
          default: min
          description: Match each layer to the nearest exemplar, or to all
        init:
          type: string
          enum: [image, noise]
          default: image
          description: What the damaged pixels start from, in mesa and mesa-paper
        backbone:
          type: string
          enum: [vgg19, vgg16]
          description: "The network: vgg19 where installed, else vgg16"
        model:
          type: string
          maxLength: 63
          pattern: "^[A-Za-z0-9_-]*$"
          description: Weights that `stele train` made; without them a learned method trains on the job
        network_width:
          type: integer
          minimum: 4
          maximum: 128
          description: Channels in a learned method's first layers; each method has its default
        network_depth:
          type: integer
          minimum: 1
          maximum: 32
          description: Its layers, blocks or scales; each method has its default
        device:
          type: string
          enum: [auto, cpu, cuda]
          default: auto
          description: Where to compute; auto takes a GPU if one works
        precision:
          type: string
          enum: [auto, fp32]
          default: auto
          description: The arithmetic; auto takes bf16 where the device has it
        letter_height:
          type: number
          minimum: 4
          maximum: 10000
          description: The letters' height in pixels; measured when absent
        language:
          type: string
          maxLength: 31
          description: The Tesseract model for letter widths; chosen when absent
        dilate:
          type: integer
          minimum: 0
          maximum: 1000
          default: 0
          description: Widen the mask by this many pixels
        seed:
          type: integer
          minimum: 0
          maximum: 2147483647
          default: 0
          description: Seeds every random choice
        format:
          type: string
          enum: [png, tiff, jp2]
          description: "The result's format: the image's own, else png, or tiff for CMYK"
        strict:
          type: boolean
          default: false
          description: Fail, rather than give a result that needs review
        identifier:
          type: string
          maxLength: 4095
          description: The object's identifier, for the report and the XMP
        citation:
          type: string
          maxLength: 4095
          description: How to cite the photograph, for the report and the XMP
        rights:
          type: string
          maxLength: 4095
          description: The photograph's rights statement, for the report and the XMP
        note:
          type: string
          maxLength: 4095
          description: A remark, for the report and the XMP

    Job:
      type: object
      required: [id, kind, status, progress, created, started, finished, expires, backbone,
                 needs_review, links]
      properties:
        id: {type: string, format: uuid}
        kind: {type: string, examples: [restore, align]}
        status: {$ref: '#/components/schemas/Status'}
        progress:
          type: object
          required: [stage, done, total]
          properties:
            stage: {type: string, examples: [queued, optimizing, finished]}
            done: {type: integer, description: Steps done within the stage.}
            total: {type: integer, description: The stage's steps at most; 0 when unknown.}
        created: {type: string, format: date-time}
        started: {type: [string, 'null'], format: date-time}
        finished: {type: [string, 'null'], format: date-time}
        expires: {type: [string, 'null'], format: date-time}
        deadline: {type: [string, 'null'], format: date-time}
        priority: {type: integer}
        attempts: {type: integer, description: How often it has been started.}
        backbone:
          type: [string, 'null']
          description: The network, fixed when the job is accepted; null unless it is a restoration.
        needs_review: {type: boolean, description: A person should read the report's warnings.}
        error: {$ref: '#/components/schemas/Problem'}
        inputs: {type: array, items: {$ref: '#/components/schemas/StoredFile'}}
        outputs: {type: array, items: {$ref: '#/components/schemas/StoredFile'}}
        links:
          type: object
          description: >-
            Paths by name: `self`, `events`; `cancel` until the job ends; and once it has succeeded `result`
            and `report`, with `mask`, `marked`, `html`, `bag` and `manifest` for a restoration.
          additionalProperties: {type: string}

    Report:
      type: object
      description: The members that say what was decided. docs/report.md has the rest.
      required: [version, needs_review, warnings]
      properties:
        version: {type: integer}
        method: {type: string}
        trained_on:
          type: [string, 'null']
          enum: [job, model, model_and_job, null]
          description: What a network learnt from. Null where none did.
        needs_review: {type: boolean}
        warnings:
          type: array
          items:
            type: object
            properties:
              code: {type: string}
              detail: {type: string}
              needs_review: {type: boolean}
        face: {type: [object, 'null'], description: "The written face, and its lines of writing."}
        regions:
          type: array
          items:
            type: object
            properties:
              box: {$ref: '#/components/schemas/Box'}
              treatment: {type: string, examples: [strokes, letters, surface, texture, learned]}
              damage: {type: string, enum: [lost, worn]}
              writing_lost: {type: boolean}
        lines:
          type: array
          description: The reading's.
          items:
            type: object
            properties:
              line: {type: string, description: The edition's own number.}
              text_part: {type: integer}
              fit: {type: string, enum: [good, poor, absent]}
        letters:
          type: array
          description: Every letter of the reading.
          items:
            type: object
            properties:
              character: {type: string}
              line: {type: string}
              text_part: {type: integer}
              box: {oneOf: [{$ref: '#/components/schemas/Box'}, {type: 'null'}]}
              status: {type: string, enum: [found, mended, supplied, missing]}
              bracketed: {type: boolean}
              doubtful: {type: boolean}
              reason:
                type: string
                enum: [outside_frame, outside_mask, no_room, no_glyph, erased, no_fit]
              source:
                type: object
                properties:
                  input: {type: string, enum: [image, exemplar]}
                  name: {type: string}
                  box: {$ref: '#/components/schemas/Box'}
        marked: {type: array, items: {type: object}, description: The key to the marked view.}
        metrics: {oneOf: [{$ref: '#/components/schemas/Metrics'}, {type: 'null'}]}
        metrics_before: {oneOf: [{$ref: '#/components/schemas/Metrics'}, {type: 'null'}]}

    Metrics:
      type: object
      description: docs/metrics.md defines them. Each is null where it was not taken.
      properties:
        psnr: {type: [number, 'null']}
        psnr_masked: {type: [number, 'null']}
        ssim: {type: [number, 'null']}
        ssim_masked: {type: [number, 'null']}
        lpips_vgg: {type: [number, 'null']}
        lpips_vgg_masked: {type: [number, 'null']}
        lpips_alex: {type: [number, 'null']}
        lpips_alex_masked: {type: [number, 'null']}
        levenshtein: {type: [integer, 'null']}
        trs: {type: [number, 'null']}
        lls: {type: [number, 'null']}
        seam: {type: [number, 'null']}
        grain: {type: [number, 'null']}
        text:
          type: [object, 'null']
          description: What the text scores compared.
          properties:
            read: {type: string}
            truth: {type: string}
            source: {type: string, enum: [reference_text, reference]}
            language: {type: string}
            guided: {type: boolean, description: The same reading guided the restoration.}
        unavailable:
          type: object
          description: By metric, why one that the inputs called for is null.
          additionalProperties: {type: string}

    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string, format: uri-reference, examples: [/problems/input, 'about:blank']}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        input: {type: string, description: The input or option at fault.}
