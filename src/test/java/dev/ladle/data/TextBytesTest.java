package dev.ladle.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.data.batch.ColumnVector;
import dev.ladle.testing.RandomValues;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextBytesTest {
  @Test
  void everyValueInAVectorIsSpeltAsEverywhereElse() {
    Random random = new Random(7);
    for (int round = 0; round < 50_000; round++) {
      ColumnType type = RandomValues.type(random);
      Object value = RandomValues.value(type, random);
      ColumnVector vector = ColumnVector.repeated(type, value, 2);
      TextBytes bytes = new TextBytes(random.nextInt(8));
      bytes.addValue(vector, 1);
      assertThat(bytes.toString()).isEqualTo(Values.text(value));
      assertThat(vector.get(1)).isEqualTo(value);
    }
  }
}
