root: true
extends: eslint:recommended
parserOptions: {ecmaVersion: 2022, sourceType: module}
rules:
  eqeqeq: error
  max-len: [error, {code: 100}]
  no-undef: off # TypeScript knows the browser's names better.
  no-var: error
  prefer-const: error
  quotes: [error, single, {avoidEscape: true}]
  require-atomic-updates: off # It takes every assignment after an await for a race.
  semi: error
  no-restricted-properties:
    - error
    - {property: innerHTML, message: Users' text must stay text. Use html() from dom.js.}
    - {property: outerHTML}
    - {property: insertAdjacentHTML}
