package dev.ladle.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextBytesTest {
  @Test
  void everyValueIsSpeltAsEverywhereElse() {
    Random random = new Random(7);
    for (int round = 0; round < 20_000; round++) {
      BigInteger digits = new BigInteger(random.nextInt(70), random);
      List<Object> values =
          List.of(
              new BigDecimal(
                  random.nextBoolean() ? digits : digits.negate(), random.nextInt(24) - 2),
              random.nextLong() >> random.nextInt(64),
              LocalDate.ofEpochDay(random.nextInt(4_000_000) - 800_000),
              random.nextGaussian(),
              "東京 😀");
      TextBytes bytes = new TextBytes(random.nextInt(8));
      values.forEach(bytes::addValue);
      assertThat(bytes.toString())
          .isEqualTo(String.join("", values.stream().map(Values::text).toList()));
    }
  }
}
