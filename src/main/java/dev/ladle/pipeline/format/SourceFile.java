package dev.ladle.pipeline.format;

import dev.ladle.connection.file.FileEntry;
import dev.ladle.connection.file.FileStore;
import dev.ladle.connection.file.Glob;
import dev.ladle.connection.file.LocalFiles;
import dev.ladle.core.Cancellation;
import dev.ladle.core.Failure;
import dev.ladle.data.Encoding;
import dev.ladle.pipeline.StepContext;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file to read: its path as the definition reaches it, and where its bytes are. */
public record SourceFile(String path, Path local) {
  public static final String PATH_HELP =
      "The file, or a glob such as in/*.csv, read in name order.";
  public static final String CONNECTION_HELP =
      "The S3 or SFTP connection that holds it; this machine's files if left out.";
  public static final String FILE_COLUMN_HELP =
      "Adds a column of this name, with the name of each row's file.";

  /** The files that a path or glob matches; it is an error if there is none. */
  public static List<SourceFile> matching(
      StepContext context, @Nullable String connection, String pattern) {
    return matching(
        context.connections().files(connection, context.files()),
        pattern,
        context::scratch,
        context.cancellation());
  }

  public static List<SourceFile> matching(
      FileStore store, String pattern, Supplier<Path> newScratch, Cancellation cancellation) {
    List<FileEntry> entries = store.list(pattern);
    if (entries.isEmpty()) {
      throw new Failure(
          Glob.of(pattern).isPresent()
              ? "no file matches " + pattern
              : "there is no file " + pattern);
    }
    Path scratch = store instanceof LocalFiles ? Path.of("") : newScratch.get();
    return entries.stream()
        .map(
            entry -> new SourceFile(entry.path(), store.fetch(entry.path(), scratch, cancellation)))
        .toList();
  }

  public static OutputStream packing(String path, OutputStream out) throws IOException {
    return isGzip(path) ? new GZIPOutputStream(out, 1 << 16) : out;
  }

  public static boolean isGzip(String path) {
    return path.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  InputStream bytes() throws IOException {
    InputStream bytes = Files.newInputStream(local);
    try {
      return isGzip(path) ? new GZIPInputStream(bytes, 1 << 16) : bytes;
    } catch (IOException notGzip) {
      bytes.close();
      throw notGzip;
    }
  }

  public String firstLine(Encoding encoding) throws IOException {
    try (BufferedReader text = text(encoding)) {
      return Objects.requireNonNullElse(text.readLine(), "");
    } catch (CharacterCodingException other) {
      throw encoding.mismatch(path);
    }
  }

  /** Its text, after any byte order mark. */
  BufferedReader text(Encoding encoding) throws IOException {
    BufferedReader text = new BufferedReader(encoding.reader(bytes()), 1 << 16);
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException unreadable) {
      text.close();
      throw unreadable;
    }
  }
}
