// As much of Leaflet as the page uses, for the type checker: Debian does not package its types.

export interface Point {
  x: number;
  y: number;
  add(other: Point): Point;
  subtract(other: Point): Point;
  multiplyBy(factor: number): Point;
  round(): Point;
}

export interface LatLng {
  lat: number;
  lng: number;
}

export interface LatLngBounds {
  contains(other: LatLngBounds): boolean;
  getCenter(): LatLng;
  getSouthWest(): LatLng;
}

interface Evented {
  on(types: string, listener: (event: { tile: HTMLElement }) => unknown): this;
}

export interface Layer extends Evented {
  addTo(map: Map): this;
  remove(): this;
}

export interface Map extends Evented {
  dragging: { enable(): void; disable(): void };
  containerPointToLatLng(point: Point): LatLng;
  containerPointToLayerPoint(point: Point): Point;
  createPane(name: string): HTMLElement;
  fitBounds(bounds: LatLngBounds, options: object): this;
  getBounds(): LatLngBounds;
  getCenter(): LatLng;
  getContainer(): HTMLElement;
  getSize(): Point;
  getZoom(): number;
  invalidateSize(): this;
  latLngToContainerPoint(place: LatLng): Point;
  mouseEventToLatLng(event: MouseEvent): LatLng;
  panBy(offset: Point, options: object): this;
  panTo(centre: LatLng): this;
  remove(): this;
  setView(centre: LatLng, zoom: number, options: object): this;
  setZoom(zoom: number): this;
  zoomIn(): this;
  zoomOut(): this;
}

interface GridLayer extends Layer {
  createTile(
    coordinates: { x: number; y: number; z: number },
    done: (error: null, tile: HTMLElement) => void,
  ): HTMLElement;
}

interface Overlay extends Layer {
  setBounds(bounds: LatLngBounds): this;
}

export const CRS: { Simple: object };
export function gridLayer(options: object): GridLayer;
export function latLngBounds(a: LatLng | number[], b: LatLng | number[]): LatLngBounds;
export function layerGroup(layers: Layer[]): Layer;
export function map(element: HTMLElement, options: object): Map;
export function point(x: number, y: number): Point;
export function svgOverlay(element: Element, bounds: LatLngBounds, options?: object): Overlay;
export function transformation(a: number, b: number, c: number, d: number): object;
