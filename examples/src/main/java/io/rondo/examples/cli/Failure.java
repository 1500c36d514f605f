package io.rondo.examples.cli;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Ends a command with a message for its user, and an exit status. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Exit exit;

  /** Creates a failure whose message names the cause and, where there is one, the remedy. */
  @FormatMethod
  public Failure(Exit exit, String format, @Nullable Object... args) {
    super(String.format(Locale.ROOT, format, args));
    this.exit = exit;
  }

  /** Returns a failure that the user can mend by changing the command or its input. */
  @FormatMethod
  public static Failure badInput(String format, @Nullable Object... args) {
    return new Failure(Exit.BAD_INPUT, format, args);
  }

  /** Keeps {@code cause} for {@code --verbose}, and returns this failure. */
  public Failure causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  /** Returns the status that the command ends with. */
  public Exit exit() {
    return exit;
  }
}
