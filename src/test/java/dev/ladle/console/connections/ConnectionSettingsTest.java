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

  @Test
  void anotherPathOrAWrittenDefaultKeepsTheSecrets() {
    ConnectionSettings moved =
        of(
            STORED
                .masked()
                .json()
                .toString()
                .replace("https://a.example", "https://A.example:443/v2")
                .replace("X-Key", "x-key"));
    assertThat(moved.unkept(STORED)).isEmpty();
    assertThat(moved.after(STORED).json().toString()).contains("\"t\"", "\"k\"", "\"s\"");
    assertThat(
            of("{'type':'mariadb','host':'db','port':3306,'password':'********'}")
                .unkept(of("{'type':'mariadb','host':'db','password':'p'}")))
        .isEmpty();
  }

  @Test
  void aMaskThatStandsForNothingIsNamed() {
    String shown = STORED.masked().json().toString();
    assertThat(of(shown.replace("X-Key", "X-Other")).unkept(STORED))
        .containsExactly("/headers/X-Other");
    assertThat(of(shown.replace("https://a.", "http://a.")).unkept(STORED))
        .containsExactly("/token", "/headers/X-Key", "/oauth2/client-secret");
    assertThat(
            of("{'type':'mariadb','host':'db','tls':'off','password':'********'}")
                .unkept(of("{'type':'mariadb','host':'db','password':'p'}")))
        .containsExactly("/password");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'http','url':'https://a.example/v1?k=hush1&format=json&k=hush$2&hush3'}",
        "{'type':'http','url':'https://a.example','test-path':'/me?api_key=hush'}",
        "{'type':'http','url':'https://a.example','oauth2':{'token-url':'https://a.example?code=hush'}}",
        "{'type':'jdbc','url':'jdbc:sqlserver://a.example;databaseName=shop;accessToken={hush;hush}'}"
      })
  void aKeyInAUrlIsASecretLikeAnyOther(String json) {
    ConnectionSettings stored = of(json);
    String shown = stored.masked().json().toString();
    assertThat(shown).doesNotContain("hush").doesNotContain("format=*", "Name=*");
    assertThat(of(shown).after(stored)).isEqualTo(stored);
    ConnectionSettings moved = of(shown.replace("a.example", "b.example"));
    assertThat(moved.unkept(stored)).hasSize(1);
    assertThat(moved.after(stored).json().toString()).doesNotContain("hush", Secrets.MASK);
  }
}
