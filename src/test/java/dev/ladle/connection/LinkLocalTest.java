package dev.ladle.connection;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule as a function of text: nothing here opens a connection or looks up a name. */
class LinkLocalTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "169.254.10.20",
        " 169.254.10.20:3306",
        "http://169.254.10.20/path",
        "https://user:pass@169.254.10.20:8443",
        "http://2851998228/",
        "jdbc:sqlserver://169.254.10.20;database=a",
        "fe80::1",
        "http://[fe80::1%25eth0]:80/",
        "http://[::ffff:169.254.10.20]/"
      })
  void aWrittenLinkLocalAddressIsRefused(String target) {
    assertThatThrownBy(() -> LinkLocal.refuseWritten(target)).hasMessageContaining("link-local");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "10.0.0.7:5432",
        "::1",
        "3306",
        "",
        "db.example.com",
        "https://example.com/169.254.10.20",
        "https://169.254.10.20@example.com/"
      })
  void otherTargetsPass(String target) {
    org.assertj.core.api.Assertions.assertThatCode(() -> LinkLocal.refuseWritten(target))
        .doesNotThrowAnyException();
  }

  @Test
  void aNameIsRefusedIfAnyOfItsAddressesIsLinkLocal() throws UnknownHostException {
    InetAddress[] found = {
      InetAddress.getByAddress(new byte[] {10, 0, 0, 1}),
      InetAddress.getByAddress(new byte[] {(byte) 169, (byte) 254, 10, 20})
    };
    assertThatThrownBy(() -> LinkLocal.refuse("https://inner.example/v2", host -> found))
        .hasMessageContaining("'inner.example' is a link-local address");
  }
}
