package dev.ladle.console.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.console.Settings;
import dev.ladle.core.Digest;
import dev.ladle.core.Disk;
import dev.ladle.core.Failure;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets with AES-256-GCM. The key file has a key a line, in Base64, and the first one
 * seals. It is read at each use, so that consoles which share it see a rotation.
 */
@Singleton
public class Keys {
  private static final int NONCE_BYTES = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Path file;

  public Keys(Settings settings) {
    this.file = settings.keyFile();
    if (!Files.exists(file)) {
      write(List.of(fresh()));
    }
  }

  /** {@code owner} names the row that holds the result, which then opens in no other row. */
  public String seal(String text, String owner) {
    String key = read().get(0);
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] sealed = apply(Cipher.ENCRYPT_MODE, key, nonce, owner, text.getBytes(UTF_8));
    Base64.Encoder base64 = Base64.getEncoder();
    return name(key) + ":" + base64.encodeToString(nonce) + ":" + base64.encodeToString(sealed);
  }

  public String open(String sealed, String owner) {
    String[] parts = sealed.split(":");
    String key =
        read().stream()
            .filter(each -> name(each).equals(parts[0]))
            .findFirst()
            .orElseThrow(
                () ->
                    new Failure(
                        "the key that encrypted these secrets is not in the console's key file;"
                            + " restore that file, or enter the secrets again"));
    Base64.Decoder base64 = Base64.getDecoder();
    return new String(
        apply(Cipher.DECRYPT_MODE, key, base64.decode(parts[1]), owner, base64.decode(parts[2])),
        UTF_8);
  }

  /** Whether the key that sealed a value is at hand. */
  public boolean canOpen(String sealed) {
    return read().stream().anyMatch(key -> sealed.startsWith(name(key) + ":"));
  }

  /** What every value sealed from now on starts with. */
  public String currentPrefix() {
    return name(read().get(0)) + ":";
  }

  /** Makes a new key the one that seals. The others still open what they sealed. */
  public synchronized void add() {
    write(Stream.concat(Stream.of(fresh()), read().stream()).toList());
  }

  /** Keeps the newest key and the one before it, which a write on its way may still have used. */
  public synchronized void retireOld() {
    write(read().stream().limit(2).toList());
  }

  private static byte[] apply(int mode, String key, byte[] nonce, String owner, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          new SecretKeySpec(Base64.getDecoder().decode(key), "AES"),
          new GCMParameterSpec(128, nonce));
      cipher.updateAAD(owner.getBytes(UTF_8));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException damaged) {
      throw new Failure("stored secrets are damaged; enter them again", damaged);
    }
  }

  private static String name(String key) {
    return Digest.of(key).substring(0, 8);
  }

  private static String fresh() {
    byte[] key = new byte[32];
    RANDOM.nextBytes(key);
    return Base64.getEncoder().encodeToString(key);
  }

  private List<String> read() {
    try {
      List<String> keys =
          Files.readAllLines(file).stream().map(String::strip).filter(k -> !k.isEmpty()).toList();
      if (keys.isEmpty() || !keys.stream().allMatch(key -> key.matches("[A-Za-z0-9+/]{43}="))) {
        throw new Failure(file + " must hold keys of 32 bytes in Base64, one a line");
      }
      return keys;
    } catch (IOException unreadable) {
      throw Failure.of("cannot read the key file " + file, unreadable);
    }
  }

  private void write(List<String> keys) {
    try {
      Disk.replace(file, (String.join("\n", keys) + "\n").getBytes(UTF_8));
    } catch (IOException unwritable) {
      throw Failure.of("cannot write the key file " + file, unwritable);
    }
  }
}
