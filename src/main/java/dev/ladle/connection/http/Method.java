package dev.ladle.connection.http;

/** An HTTP method. */
public enum Method {
  GET,
  POST,
  PUT,
  PATCH,
  DELETE,
  HEAD
}
