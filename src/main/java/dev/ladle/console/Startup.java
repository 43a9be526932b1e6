package dev.ladle.console;

import dev.ladle.console.access.Accounts;
import dev.ladle.console.access.Workspaces;
import dev.ladle.console.store.Home;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.HttpServerStart;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Optional;

/** Supplies what services are made from, and takes the console from booted to ready. */
@Singleton
class Startup {
  private volatile Optional<String> setUpLink = Optional.empty();

  @Produces
  @Singleton
  static Settings settings() {
    return Settings.current();
  }

  @Produces
  @Singleton
  static Home home(Settings settings) {
    return settings.home();
  }

  @Produces
  @Singleton
  static Clock clock() {
    return Clock.systemUTC();
  }

  void start(@Observes StartupEvent event, Workspaces workspaces, Accounts accounts) {
    workspaces.ensureDefault();
    setUpLink = accounts.ensureAdministrator();
  }

  void announce(@ObservesAsync HttpServerStart event, Settings settings) {
    System.out.println(
        setUpLink
            .map(link -> "Ladle is ready. Open this link to choose a password for admin:\n" + link)
            .orElse("Ladle is ready at " + settings.url()));
  }
}
