/** One request to a route, and what it answers. */
export interface RouteExample {
  /** The values of the path's and the query's parameters, by name. */
  parameters?: Record<string, string | number>
  headers?: Record<string, string>
  body?: object
  /** An object is JSON, and may leave out optional fields and the rest of a list. In a text, `…` marks what is left out. */
  answer?: object | string
  /** The answer's media type, where the route has several and it is not the first. */
  type?: string
}

/** By route, as in `POST /v1/lint`. */
export type RouteExamples = Record<string, RouteExample>
