package dev.ladle.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Cancellation;
import dev.ladle.pipeline.format.Guess;
import dev.ladle.pipeline.format.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuessTest extends PipelineCase {
  @ParameterizedTest
  @CsvSource({
    "windows-31j,名前,髙橋さんのコーヒー,Shift_JIS",
    "GBK,姓名,请电话联系我们的客户,GBK",
    "UTF-16,name,東京,UTF-16BE",
    "windows-1252,name,Köln für José,windows-1252"
  })
  void aGuessedStepReadsItsFile(String charset, String header, String name, String encoding)
      throws IOException {
    pipelines.write(
        "in.csv", (header + ";price: net;day\r\n" + name + ";1,50;2024/1/2\r\n").getBytes(charset));
    Guess guess =
        Guess.of(
            List.of(new SourceFile("in.csv", folder.resolve("in.csv"))),
            file -> Guess.Given.NOTHING,
            new Cancellation());
    assertThat(guess.options()).containsEntry("encoding", encoding).containsEntry("delimiter", ";");
    assertThat(shown(guess.yaml("in.csv")))
        .containsExactly(header + "|price: net|day", name + "|1.50|2024-01-02");
  }

  @Test
  void theTypesHoldEveryFileThatWasShown() throws IOException {
    pipelines.write("a.csv", "code,n\n1,2\n").write("b.csv", "code,n\n007,2.5\n");
    Guess guess =
        Guess.of(
            Stream.of("a.csv", "b.csv")
                .map(name -> new SourceFile(name, folder.resolve(name)))
                .toList(),
            file -> Guess.Given.NOTHING,
            new Cancellation());
    assertThat(guess.yaml("*.csv")).endsWith("code: text\n    n: \"decimal(18,1)\"\n");
  }
}
