package dev.ladle.console.connections;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.core.Secrets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionSettingsTest {
  private static final ConnectionSettings STORED =
      of(
          "{'type':'http','url':'https://a.example','token':'t','headers':{'X-Key':'k'},"
              + "'oauth2':{'token-url':'https://id.example','client-id':'c','client-secret':'s'}}");

  private static ConnectionSettings of(String json) {
    return ConnectionSettings.read(json.replace('\'', '"'));
  }

  @Test
  void whatComesBackHasNoSecretAndSavesUnchanged() {
    ConnectionSettings shown = STORED.masked();
    assertThat(shown.json().toString()).contains("X-Key").doesNotContain("\"t\"", "\"k\"", "\"s\"");
    assertThat(shown.after(STORED)).isEqualTo(STORED);
  }

  @Test
  void aSecretIsKeptWhenLeftOutAndRemovedWhenEmptyOrNull() {
    ConnectionSettings edited = STORED.masked();
    edited.json().remove("headers");
    edited.json().put("token", "").withObjectProperty("oauth2").putNull("client-secret");
    var saved = edited.after(STORED).json();
    assertThat(saved.at("/headers/X-Key").asText()).isEqualTo("k");
    assertThat(saved.toString()).doesNotContain("\"token\"", "client-secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.example", "id.example"})
  void changingAnyAddressClearsEverySecret(String host) {
    String edited = STORED.masked().json().toString().replace(host, "other.example");
    assertThat(of(edited).after(STORED).json().toString())
        .doesNotContain("\"t\"", "\"k\"", "\"s\"", Secrets.MASK);
  }

  @Test
  void aPortTypedInAFormIsTheSameAddressAsItsNumber() {
    ConnectionSettings stored = of("{'type':'mariadb','host':'db','port':3306,'password':'p'}");
    assertThat(
            of("{'type':'mariadb','host':'db','port':'3306'}").after(stored).json().has("password"))
        .isTrue();
    assertThat(
            of("{'type':'mariadb','host':'db','port':3307}").after(stored).json().has("password"))
        .isFalse();
  }
}
