package dev.ladle.connection.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.core.Failure;
import java.net.URI;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlsTest {
  static final URI BASE = Urls.parse("https://api.example.com/v2/");

  @ParameterizedTest
  @CsvSource({
    "ads,/v2/ads",
    "/ads?q=a b&f[x]=100%,/v2/ads?q=a%20b&f%5Bx%5D=100%25",
    "/東京%20#1,/v2/%E6%9D%B1%E4%BA%AC%20%231",
    "//other.example/x,/v2//other.example/x",
    "@other.example,/v2/@other.example",
    "https://API.example.com:443/v3,/v3"
  })
  void aPathGoesAfterTheBase(String path, String expected) {
    URI uri = Urls.below(BASE, path);

    assertThat(Urls.origin(uri)).isEqualTo("https://api.example.com");
    assertThat(uri.toString()).endsWith(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "..",
        "/a/../b",
        "/a/%2E%2e/b",
        "/a/.",
        "/a/..;/b",
        "https://other.example/",
        "http://api.example.com/v2"
      })
  void aPathCannotLeadElsewhere(String path) {
    assertThatThrownBy(() -> Urls.below(BASE, path)).isInstanceOf(Failure.class);
  }

  @Test
  void anyValueStaysOneSegmentOrIsRefused() {
    Random random = new Random(7);
    String[] pieces = {
      ".", "/", "\\", "?", "#", "%", "2e", " ", "+", "@", ":", "\n", "é", "😀", "&", ";"
    };
    for (int round = 0; round < 2000; round++) {
      String value =
          random
              .ints(1 + random.nextInt(4), 0, pieces.length)
              .mapToObj(at -> pieces[at])
              .collect(Collectors.joining());
      if (!value.matches("\\.\\.?")) {
        URI uri = Urls.below(BASE, "/users/" + Urls.encode(value));
        assertThat(uri.getRawPath().split("/")).hasSize(4);
        assertThat(uri.getPath()).isEqualTo("/v2/users/" + value);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "?page=2,/v2/ads?page=2",
    "next,/v2/next",
    "../v3/ads#top,/v3/ads",
    "/ads?f=a|b,/ads?f=a%7Cb"
  })
  void aLinkIsFollowedFromWhereItWasGiven(String link, String expected) {
    assertThat(Urls.follow(Urls.below(BASE, "ads?page=1"), link))
        .hasToString("https://api.example.com" + expected);
  }

  @Test
  void theBaseKeepsItsQueryAndAParameterIsSetOnce() {
    URI uri = Urls.below(Urls.parse("https://api.example.com?key=1"), "/ads?page=1&q=x");

    assertThat(Urls.with(uri, "page", "a&b"))
        .hasToString("https://api.example.com/ads?key=1&q=x&page=a%26b");
  }
}
