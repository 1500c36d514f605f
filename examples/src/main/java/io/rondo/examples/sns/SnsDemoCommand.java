package io.rondo.examples.sns;

import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import io.rondo.sns.web.WebClient;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code rondo demo sns}. */
@Command(
    name = "sns",
    description = {
      "Starts a small social network of sample accounts on loopback, to look around in.",
      "It runs until it is stopped, and keeps nothing."
    },
    footer = {"%nExample:", "  rondo demo sns"})
public final class SnsDemoCommand extends Service {
  @Mixin private HttpOption http = new HttpOption();

  @Override
  protected void serve(Terminal terminal, Stop stop) throws IOException {
    terminal.note("Starting three nodes, and making sample accounts.");
    try (SampleClub club = new SampleClub()) {
      club.populate();
      try (WebClient client = http.start(club.visitor(), club.folder(), terminal)) {
        terminal.print("ready %s", client.signInUrl());
        terminal.note("Open that link to be Aiko. Every account and all that it says is made up.");
        stop.comesBefore(new CompletableFuture<>());
      }
    }
  }
}
