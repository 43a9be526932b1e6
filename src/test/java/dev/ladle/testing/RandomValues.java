package dev.ladle.testing;

import dev.ladle.data.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;

/** Seeded values of every column type, with many near the edges. */
public final class RandomValues {
  private static final List<String> PIECES =
      List.of(
          "a",
          "tea",
          " ",
          ",",
          ";",
          "\t",
          "|",
          "\"",
          "'",
          "\n",
          "\r\n",
          "\r",
          "\\",
          "#",
          "é",
          "東京",
          "表",
          "😀",
          "\uFFFF",
          "0",
          "twelve bytes");

  private RandomValues() {}

  public static ColumnType type(Random random) {
    ColumnType.Family family = pick(List.of(ColumnType.Family.values()), random);
    int precision = 1 + random.nextInt(38);
    return family == ColumnType.Family.DECIMAL
        ? ColumnType.decimal(precision, random.nextInt(precision + 1))
        : new ColumnType(family, 0, 0);
  }

  public static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  public static String text(Random random) {
    StringBuilder text = new StringBuilder();
    for (int count = random.nextInt(5); count > 0; count--) {
      text.append(pick(PIECES, random));
    }
    return text.toString();
  }

  public static Object value(ColumnType type, Random random) {
    return switch (type.family()) {
      case TEXT -> text(random);
      case JSON -> "{\"n\":[" + random.nextInt() + "]}";
      case INTEGER -> (Object) (random.nextLong() >> random.nextInt(64));
      case DECIMAL -> {
        BigInteger digits =
            new BigInteger(130, random)
                .mod(BigInteger.TEN.pow(1 + random.nextInt(type.precision())));
        yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
      }
      case DOUBLE ->
          (Object)
              (random.nextBoolean()
                  ? random.nextInt(100_000) / 100.0
                  : random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
      case BOOLEAN -> (Object) random.nextBoolean();
      case DATE -> timestamp(random).toLocalDate();
      case TIME -> timestamp(random).toLocalTime();
      case TIMESTAMP -> timestamp(random);
      case TIMESTAMPTZ -> timestamp(random).toInstant(ZoneOffset.UTC);
      case BINARY -> {
        byte[] bytes = new byte[1 + random.nextInt(20)];
        random.nextBytes(bytes);
        yield bytes;
      }
    };
  }

  private static LocalDateTime timestamp(Random random) {
    long unit = pick(List.of(1_000L, 1_000_000L, 1_000_000_000L), random);
    return LocalDate.ofEpochDay(random.nextInt(3_600_000) - 700_000)
        .atTime(LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L) / unit * unit));
  }
}
