package dev.ladle.pipeline.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.data.Bytes;
import java.util.Arrays;
import java.util.List;

/**
 * Tells, far sooner than parsing would, that some JSON has no keys but known ones. A key is a
 * string before a colon, so it is enough to look behind each colon that follows a quote.
 */
final class KeyCheck {
  private final byte[] json;
  private final byte[][] known;
  private int last;

  private KeyCheck(byte[] json, List<String> keys) {
    this.json = json;
    known =
        keys.stream()
            .filter(key -> key.indexOf('\\') < 0 && key.indexOf('"') < 0)
            .map(key -> ('"' + key + '"').getBytes(UTF_8))
            .toArray(byte[][]::new);
  }

  /** False is no proof of another key: a nested or an escaped one gives it too. */
  static boolean hasOnly(byte[] json, List<String> keys) {
    KeyCheck check = new KeyCheck(json, keys);
    for (int base = 0; base < json.length; base += Long.SIZE) {
      if (!check.areKnown(
          base, Bytes.marks(json, base, json.length - base, (byte) ':', (byte) ':'))) {
        return false;
      }
    }
    return true;
  }

  private boolean areKnown(int base, long marks) {
    for (long rest = marks; rest != 0; rest &= rest - 1) {
      int end = base + Long.numberOfTrailingZeros(rest);
      if (json[end] == ':') {
        while (end > 1 && json[end - 1] >= 0 && json[end - 1] <= ' ') {
          end--;
        }
        if (end > 0 && json[end - 1] == '"' && !isKnown(end)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Keys mostly come in one order, so the one after the last is tried first. */
  private boolean isKnown(int end) {
    for (int tried = 0; tried < known.length; tried++) {
      last = last + 1 == known.length ? 0 : last + 1;
      byte[] key = known[last];
      int start = end - key.length;
      if (start > 0
          && json[start - 1] != '\\'
          && Arrays.equals(json, start, end, key, 0, key.length)) {
        return true;
      }
    }
    return false;
  }
}
