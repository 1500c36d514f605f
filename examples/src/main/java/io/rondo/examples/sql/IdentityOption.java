package io.rondo.examples.sql;

import static com.google.common.base.Preconditions.checkArgument;

import io.rondo.core.identity.Identity;
import io.rondo.examples.home.Home;
import java.io.IOException;
import picocli.CommandLine.Option;

/** The key by which an admission rule knows this client. */
final class IdentityOption {
  private String file = "sql-identity";

  @Option(
      names = "--as",
      paramLabel = "NAME",
      description =
          "With --sql-admit, use another of the home's identities. Commands that run at once need one each.")
  void name(String name) {
    checkArgument(name.matches("[a-z]{1,40}"), "--as takes 1 to 40 letters from a to z");
    file = "sql" + name + "-identity";
  }

  Identity in(Home home) throws IOException {
    return home.identity(file);
  }
}
