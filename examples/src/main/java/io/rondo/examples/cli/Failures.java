package io.rondo.examples.cli;

import com.google.common.base.Throwables;
import io.rondo.core.async.Futures;
import io.rondo.core.error.LimitExceededException;
import io.rondo.core.error.RondoException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Turns whatever a command threw into one line and an exit status. */
public final class Failures {
  private Failures() {}

  /** Returns what to tell the user of {@code thrown}. */
  public static Failure explain(Throwable wrapped) {
    Throwable thrown = Futures.cause(wrapped);
    if (thrown instanceof Failure failure) {
      return failure;
    }
    if (thrown instanceof IllegalArgumentException || thrown instanceof LimitExceededException) {
      return Failure.badInput("%s", thrown.getMessage());
    }
    if (thrown instanceof RondoException) {
      return new Failure(Exit.COULD_NOT_ASK, "%s", thrown.getMessage());
    }
    if (thrown instanceof UncheckedIOException) {
      return Failure.badInput("%s: %s", thrown.getMessage(), reason(thrown));
    }
    if (thrown instanceof FileSystemException onFile) {
      return Failure.badInput("%s: %s", onFile.getFile(), reason(thrown));
    }
    if (thrown instanceof IOException) {
      return Failure.badInput("%s", reason(thrown));
    }
    return new Failure(Exit.COULD_NOT_ASK, "%s (--verbose shows where)", thrown);
  }

  /** The JDK gives the commonest file errors a type and no words. */
  private static String reason(Throwable thrown) {
    Throwable root = Throwables.getRootCause(thrown);
    if (root instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    if (root instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (root instanceof FileAlreadyExistsException) {
      return "it already exists";
    }
    return String.valueOf(
        root instanceof FileSystemException onFile ? onFile.getReason() : root.getMessage());
  }
}
