package io.rondo.sns.web;

import io.rondo.sns.web.view.Words;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What a browser asked for. Its methods may block. */
record Visit(RoutingContext context, Words words) {
  /** A file that came with a form. */
  record Upload(String name, Buffer content) {}

  /** Returns a part of the path or query, or a form's field, or else the empty text. */
  String text(String name) {
    return Objects.requireNonNullElse(context.request().getParam(name), "").replace("\r\n", "\n");
  }

  /** Returns a field that must be filled in, without the space around it. */
  String required(String name) {
    return optional(name).orElseThrow(() -> new Complaint(400, "error.empty"));
  }

  Optional<String> optional(String name) {
    return Optional.of(text(name).strip()).filter(value -> !value.isEmpty());
  }

  /** Returns the values of a field that can be given many times. */
  List<String> all(String name) {
    return context.request().params().getAll(name);
  }

  List<Upload> uploads() {
    return context.fileUploads().stream()
        .filter(file -> !file.fileName().isEmpty())
        .map(file -> new Upload(file.fileName(), read(file.uploadedFileName())))
        .toList();
  }

  /** Returns the one file that the form must bring. */
  byte[] upload() {
    return uploads().stream()
        .findFirst()
        .orElseThrow(() -> new Complaint(400, "error.noFile"))
        .content()
        .getBytes();
  }

  private Buffer read(String path) {
    return context.vertx().fileSystem().readFileBlocking(path);
  }
}
