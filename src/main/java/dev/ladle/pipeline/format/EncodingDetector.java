package dev.ladle.pipeline.format;

import com.ibm.icu.text.CharsetDetector;
import com.ibm.icu.text.CharsetMatch;
import dev.ladle.core.Failure;
import dev.ladle.data.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Guesses how text files are encoded, for Guess and for a preview. */
public final class EncodingDetector {
  private static final int SAMPLE_BYTES = 1 << 20;

  private static final Encoding SHIFT_JIS = Encoding.parse("Shift_JIS");
  private static final Pattern KANJI = Pattern.compile("(?<![A-Za-z])\\p{IsHan}{2}(?![A-Za-z])");

  private EncodingDetector() {}

  /** The first encoding that reads the start of every file: UTF-8, or else the likeliest. */
  public static Encoding of(List<SourceFile> files) {
    for (SourceFile file : files) {
      try (InputStream in = file.bytes()) {
        byte[] sample = in.readNBytes(SAMPLE_BYTES);
        if (!reads(Encoding.DEFAULT, sample)) {
          // The detector weighs only what is not ASCII, and wants more of it than a small file has.
          byte[] repeated =
              new String(sample, StandardCharsets.ISO_8859_1)
                  .repeat(1 + 4096 / sample.length)
                  .getBytes(StandardCharsets.ISO_8859_1);
          return Stream.of(new CharsetDetector().setText(repeated).detectAll())
              .map(CharsetMatch::getName)
              .filter(Charset::isSupported)
              .map(
                  name ->
                      Encoding.parse(
                          Map.of("GB18030", "GBK", "ISO-8859-1", "windows-1252")
                              .getOrDefault(name, name)))
              .filter(encoding -> reads(encoding, sample))
              .map(encoding -> isJapanese(encoding, sample) ? SHIFT_JIS : encoding)
              .findFirst()
              .orElseThrow(
                  () -> new Failure(file.path() + " is not text in any encoding that Ladle knows"));
        }
      } catch (IOException unreadable) {
        throw Failure.of("cannot read " + file.path(), unreadable);
      }
    }
    return Encoding.DEFAULT;
  }

  private static boolean reads(Encoding encoding, byte[] sample) {
    CharBuffer text = CharBuffer.allocate(sample.length);
    return !encoding.charset().newDecoder().decode(ByteBuffer.wrap(sample), text, false).isError()
        && text.flip().chars().noneMatch(c -> c == 0);
  }

  /**
   * The detector knows Japanese by its kana, and takes a table of names and numbers for Western.
   */
  private static boolean isJapanese(Encoding detected, byte[] sample) {
    return detected.charset().canEncode()
        && detected.charset().newEncoder().maxBytesPerChar() == 1
        && reads(SHIFT_JIS, sample)
        && KANJI.matcher(new String(sample, SHIFT_JIS.charset())).find();
  }
}
