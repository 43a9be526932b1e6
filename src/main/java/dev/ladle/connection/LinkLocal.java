package dev.ladle.connection;

import dev.ladle.core.Failure;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the console's connections from link-local addresses, where clouds hand out credentials. */
public final class LinkLocal {
  /** A host that stands alone or after "://", past any user name, and before any port or path. */
  private static final Pattern HOST =
      Pattern.compile("(?:^(?!.*://)|://)(?:[^/?#]*@)?(\\[[^\\]]*]|[^/:?#;\\s]+)");

  private static final Pattern IPV4 = Pattern.compile("\\d{1,10}(\\.\\d{1,8}){0,3}");
  private static final Pattern IPV6 =
      Pattern.compile("\\[?[0-9a-fA-F.]*:[0-9a-fA-F.]*:[0-9a-fA-F.:]*]?");

  /** Amazon's metadata service over IPv6, which lies outside the link-local range. */
  private static final String METADATA = "fd00:ec2:0:0:0:0:0:254";

  /** Finds the addresses of a host. */
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  private LinkLocal() {}

  /** Refuses a host or URL that spells out such an address. No name is looked up. */
  public static void refuseWritten(String target) {
    refuse(
        target,
        host ->
            IPV6.matcher(host).matches() || isNumeric(host)
                ? InetAddress.getAllByName(host)
                : new InetAddress[0]);
  }

  /** Refuses a host or URL that leads to such an address now. */
  public static void refuse(String target) {
    refuse(target, InetAddress::getAllByName);
  }

  static void refuse(String target, Resolver resolver) {
    String bare = target.strip().replaceFirst("%\\w+(?=]|$)", "");
    Matcher found = HOST.matcher(bare);
    String host = IPV6.matcher(bare).matches() ? bare : found.find() ? found.group(1) : "";
    if (!host.isEmpty() && leadsThere(host, resolver)) {
      throw new Failure(
          "'" + host + "' is a link-local address, which the console does not connect to");
    }
  }

  private static boolean leadsThere(String host, Resolver resolver) {
    try {
      return Stream.of(resolver.resolve(host))
          .anyMatch(each -> each.isLinkLocalAddress() || each.getHostAddress().equals(METADATA));
    } catch (UnknownHostException unknown) {
      return false; // Connecting will fail, and say so.
    }
  }

  private static boolean isNumeric(String host) {
    return IPV4.matcher(host).matches() && (host.contains(".") || host.length() > 5);
  }
}
