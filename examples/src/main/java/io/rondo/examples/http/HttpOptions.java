package io.rondo.examples.http;

import static io.rondo.examples.home.NodeFolders.HTTP_TOKEN;

import io.rondo.core.Node;
import io.rondo.core.identity.Secret;
import io.rondo.core.transport.Address;
import io.rondo.examples.cli.Failure;
import io.rondo.examples.cli.Terminal;
import io.rondo.examples.home.Folder;
import io.rondo.examples.home.NetworkOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The {@code --http} options of a member. It names no class of Vert.x, so that a member without
 * them loads none.
 */
public final class HttpOptions {
  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "Serve the dashboard, the store's REST gateway, /metrics and /ready.")
  private @Nullable Address listen;

  @Option(
      names = "--http-token-file",
      paramLabel = "FILE",
      description =
          "The token for --http, written by `rondo secret FILE` (default: the node's own).")
  private @Nullable Path tokenFile;

  /** Throws if the options are bad, before anything is started. */
  public void check(Optional<Path> networkSecret) {
    if (tokenFile == null) {
      return;
    }
    if (listen == null) {
      throw Failure.badInput("--http-token-file needs --http HOST:PORT");
    }
    String token = Secret.read(tokenFile).reveal();
    if (networkSecret.map(Secret::read).map(Secret::reveal).equals(Optional.of(token))) {
      throw Failure.badInput(
          "%s is the network's secret, which must not travel over HTTP%nWrite a token with `rondo secret FILE`.",
          tokenFile);
    }
  }

  /**
   * Starts serving {@code node}, which need not be ready, or returns null without {@code --http}.
   */
  public @Nullable WebServer start(Node node, Folder folder, Terminal terminal) throws IOException {
    if (listen == null) {
      return null;
    }
    Path file = tokenFile != null ? tokenFile : ownTokenFile(folder);
    WebServer server = WebServer.start(node, listen, Secret.read(file), Limits.USUAL);
    terminal.note("The dashboard is at %s/ and its token in %s.", server.url(), file);
    if (!NetworkOptions.isLoopback(listen)) {
      terminal.note("HTTP is not encrypted: whoever can listen in on %s gets the token.", listen);
    }
    return server;
  }

  private static Path ownTokenFile(Folder folder) throws IOException {
    if (folder.recall(HTTP_TOKEN).isEmpty()) {
      folder.keep(HTTP_TOKEN, Secret.generate().reveal());
    }
    return folder.path().resolve(HTTP_TOKEN);
  }
}
