package dev.ladle.console.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.console.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysTest {
  @TempDir Path folder;

  private Keys keys() {
    return new Keys(new Settings(new Home(folder), "127.0.0.1", 1, Map.of()));
  }

  @Test
  void aSealedValueOpensOnlyInItsOwnRow() {
    String sealed = keys().current().seal("パス word", "row-1");
    assertThat(keys().open(sealed, "row-1")).contains("パス word");
    assertThatThrownBy(() -> keys().open(sealed, "row-2")).hasMessageContaining("damaged");
  }

  @Test
  void aKeyOutlivesOneRotationButNotTwo() {
    Keys keys = keys();
    String sealed = keys.current().seal("secret", "row");
    keys.add();
    keys.retireOld();
    assertThat(keys.open(sealed, "row")).contains("secret");
    keys.add();
    keys.retireOld();
    assertThat(keys.open(sealed, "row")).isEmpty();
  }

  @Test
  void onlyItsOwnerCanReadTheKeyFile() throws IOException {
    keys();
    assertThat(Files.getPosixFilePermissions(folder.resolve("keys")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));
  }
}
