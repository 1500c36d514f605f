package io.rondo.examples.sns;

import io.rondo.examples.cli.Service;
import io.rondo.examples.cli.Stop;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.FolderSocket;
import io.rondo.examples.home.PrivateFiles;
import io.rondo.sns.web.WebClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code rondo sns serve}. */
@Command(
    name = "serve",
    description = {
      "Runs your own web client until it is stopped, and prints the link that signs a browser in.",
      "It needs no setting: paste an invitation into its first page, or found a club there."
    },
    footer = {
      "%nExamples:",
      "  rondo sns serve",
      "  rondo sns serve --listen 192.168.1.5:7400   # a founder, whom others must reach"
    })
final class ServeCommand extends Service {
  private static final Duration ROUND = Duration.ofSeconds(5);

  @Mixin private DeviceOptions options = new DeviceOptions();
  @Mixin private HttpOption http = new HttpOption();

  @Override
  @SuppressWarnings("try") // The socket works on a thread of its own.
  protected void serve(Terminal terminal, Stop stop) throws IOException {
    options.checkListen();
    try (ThisDevice device = new ThisDevice(options, terminal, true);
        FolderSocket errands = device.takeErrands();
        WebClient client = http.start(device.seat(), device.folder(), terminal)) {
      // The link is new at each start, and a bookmark of this file is not.
      Path door = device.folder().resolve("open.html");
      PrivateFiles.replace(
          door,
          "<!DOCTYPE html><meta http-equiv=refresh content='0; url=" + client.signInUrl() + "'>");
      try {
        terminal.print("ready %s", client.signInUrl());
        terminal.note(
            "Open that link, and keep it to yourself. To come back, bookmark %s", door.toUri());
        keepUp(device, terminal, stop);
      } finally {
        Files.deleteIfExists(door);
      }
    }
  }

  private static void keepUp(ThisDevice device, Terminal terminal, Stop stop) {
    String told = "";
    do {
      CompletableFuture<String> trouble = CompletableFuture.supplyAsync(device::keepUp);
      if (stop.comesBefore(trouble)) {
        return;
      }
      device.uplink().checkStanding();
      if (!trouble.join().equals(told)) {
        told = trouble.join();
        terminal.note("%s", told.isEmpty() ? "Connected." : "Still trying: " + told);
      }
    } while (!stop.comesWithin(ROUND));
  }
}
