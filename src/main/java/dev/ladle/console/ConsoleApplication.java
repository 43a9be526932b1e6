package dev.ladle.console;

import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.core.Application;

/** Every resource reads the database, so none runs on an event loop. */
@Blocking
public class ConsoleApplication extends Application {}
