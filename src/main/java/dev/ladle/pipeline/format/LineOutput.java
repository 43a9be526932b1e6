package dev.ladle.pipeline.format;

import dev.ladle.core.Failure;
import dev.ladle.data.BadValue;
import dev.ladle.data.Columns;
import dev.ladle.data.Encoding;
import dev.ladle.data.Row;
import dev.ladle.data.TextBytes;
import dev.ladle.pipeline.Flow;
import dev.ladle.pipeline.Plan;
import dev.ladle.pipeline.commit.FileWriting;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Writes a file of a line for each row, compressed if its name ends in .gz. */
public record LineOutput(String path, Encoding encoding, String header, String newline) {
  private static final int BUFFER = 1 << 16;

  /** Adds a row's line, with its end. */
  public interface Lines {
    void write(Row row, TextBytes out) throws IOException;
  }

  /** How lines are added to a file that is already there. */
  public FileWriting appending(FileWriting.Inspector inspector) throws IOException {
    return new FileWriting.Lines(
        headerBytes().length,
        SourceFile.isGzip(path) ? new byte[0] : newline.getBytes(charset()),
        inspector);
  }

  /** An encoder for plain UTF-16 would start every line with a byte order mark. */
  private Charset charset() {
    return encoding.charset().name().endsWith("-BOM")
        ? StandardCharsets.UTF_16LE
        : encoding.charset();
  }

  /** In gzip the header is a member of its own, so that an append can leave it out. */
  private byte[] headerBytes() throws IOException {
    String text =
        encoding.charset().equals(charset()) || header.startsWith("\uFEFF")
            ? header
            : "\uFEFF" + header;
    if (!charset().newEncoder().canEncode(text)) {
      throw new Failure("the header has a character that " + encoding + " lacks");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = SourceFile.packing(path, bytes)) {
      out.write(text.getBytes(charset()));
    }
    return bytes.toByteArray();
  }

  public Plan plan(Columns columns, Path staged, Lines lines) {
    return new Plan.Java(columns, columns, flow -> write(columns, staged, lines, flow));
  }

  private void write(Columns columns, Path staged, Lines lines, Flow flow) {
    try (OutputStream file = Files.newOutputStream(staged)) {
      file.write(headerBytes());
      try (OutputStream out = new BufferedOutputStream(SourceFile.packing(path, file), BUFFER)) {
        if (encoding.isUtf8()) {
          writeUtf8(lines, flow, out);
        } else {
          writeEncoded(columns, lines, flow, out);
        }
      }
    } catch (IOException failed) {
      throw Failure.of("cannot write " + path, failed);
    }
  }

  private static void writeUtf8(Lines lines, Flow flow, OutputStream out) throws IOException {
    TextBytes pending = new TextBytes(1024);
    for (Row row = flow.next(); row != null; row = flow.next()) {
      lines.write(row, pending);
      flow.emit(row);
      if (pending.size() >= BUFFER) {
        pending.writeTo(out);
        pending.clear();
      }
    }
    pending.writeTo(out);
  }

  private void writeEncoded(Columns columns, Lines lines, Flow flow, OutputStream out)
      throws IOException {
    Charset charset = charset();
    TextBytes pending = new TextBytes(1024);
    for (Row row = flow.next(); row != null; row = flow.next()) {
      pending.clear();
      lines.write(row, pending);
      String line = pending.toString();
      byte[] bytes = line.getBytes(charset);
      // Some encoders swap in a look-alike without complaint, so the bytes are read back.
      boolean same = new String(bytes, charset).equals(line);
      // Half of a surrogate pair has become a "?" by now.
      Optional<String> lack =
          same && !line.contains("?") ? Optional.empty() : lacking(columns, row, charset);
      if (same && lack.isEmpty()) {
        out.write(bytes);
        flow.emit(row);
      } else {
        flow.reject(row, lack.orElse("the delimiter has a character that " + encoding + " lacks"));
      }
    }
  }

  private Optional<String> lacking(Columns columns, Row row, Charset charset) {
    for (int index = 0; index < row.size(); index++) {
      String text = Objects.requireNonNullElse(row.text(index), "");
      Optional<String> lacked =
          text.codePoints()
              .mapToObj(Character::toString)
              .filter(each -> !new String(each.getBytes(charset), charset).equals(each))
              .findFirst();
      if (lacked.isPresent()) {
        return Optional.of(
            "column '%s': %s has '%s', which %s lacks"
                .formatted(
                    columns.get(index).name(), BadValue.shown(text), lacked.get(), encoding));
      }
    }
    return Optional.empty();
  }
}
