package dev.ladle.pipeline.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.data.Encoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodingDetectorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Shift_JIS    | 名前;金額;髙橋;007
      Shift_JIS    | 日付,店舗,売上,2024-06-01,東京,100
      Shift_JIS    | 品名,りんご,バナナ
      GBK          | 日期,商店,销售额,北京的一个店,100
      windows-1252 | nom,ville,Renée,Orléans
      windows-1252 | Name,Ort,Müller,Größe,it’s
      UTF-8        | 名前,Renée
      """)
  void aSmallFileReadsAsItWasTyped(String saved, String text, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), text, Encoding.parse(saved).charset());
    Encoding found = EncodingDetector.of(List.of(new SourceFile("a.csv", file)));
    assertThat(Files.readString(file, found.charset())).isEqualTo(text);
  }
}
