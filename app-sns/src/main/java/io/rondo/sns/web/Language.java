package io.rondo.sns.web;

import io.rondo.sns.web.view.Words;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The language that the user chose, kept in a file; until then, the browser's. */
final class Language {
  private final Path file;
  private volatile Optional<Words> chosen;

  Language(Path file) throws IOException {
    this.file = file;
    chosen = Files.exists(file) ? Words.in(Files.readString(file).strip()) : Optional.empty();
  }

  void choose(Words words) throws IOException {
    Files.writeString(file, words.language() + "\n");
    chosen = Optional.of(words);
  }

  Words of(RoutingContext context) {
    return chosen
        .or(
            () ->
                context.acceptableLanguages().stream()
                    .flatMap(wanted -> Words.in(wanted.tag()).stream())
                    .findFirst())
        .orElse(Words.ENGLISH);
  }
}
