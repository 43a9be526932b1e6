package dev.ladle.connection;

import dev.ladle.connection.file.LocalFiles;
import dev.ladle.core.Secrets;

/**
 * Where a connection is opened.
 *
 * @param name the connection's name, for messages
 * @param files what its paths are relative to; these are confined in the console, and only there
 * @param secrets takes secrets that it learns later, such as access tokens
 */
public record Site(String name, LocalFiles files, Secrets secrets) {}
