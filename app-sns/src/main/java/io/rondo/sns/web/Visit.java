package io.rondo.sns.web;

import io.rondo.sns.AccountId;
import io.rondo.sns.Member;
import io.rondo.sns.Upload;
import io.vertx.ext.web.FileUpload;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What a browser asked for, and of which seat. Its methods may block. */
record Visit(RoutingContext context, Seat seat) {
  Member member() throws IOException {
    return seat.member();
  }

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

  boolean ticked(String name) {
    return optional(name).isPresent();
  }

  /** Returns the values of a field that can be given many times. */
  List<String> all(String name) {
    return context.request().params().getAll(name);
  }

  /** Returns the page that the form was on, without the report of an earlier action. */
  String back() {
    return text("back").replaceAll("[?&]done=.*|[^!-~]", "");
  }

  AccountId person() {
    return AccountId.parse(text("person"));
  }

  /** Returns the form's files, each with the type that its content shows. */
  List<Upload> uploads() throws IOException {
    List<Upload> uploads = new ArrayList<>();
    for (FileUpload file : files()) {
      if (file.size() > Upload.MAX_BYTES) {
        throw new Complaint(413, "error.413");
      }
      byte[] content = Files.readAllBytes(Path.of(file.uploadedFileName()));
      uploads.add(new Upload(file.fileName(), Downloads.typeOf(content), content));
    }
    return uploads;
  }

  /** Returns the one file that the form must bring. It is deleted after the visit. */
  Path file() {
    return files().stream()
        .map(file -> Path.of(file.uploadedFileName()))
        .findFirst()
        .orElseThrow(() -> new Complaint(400, "error.noFile"));
  }

  /** A field in which no file was chosen is sent as a file without a name. */
  private List<FileUpload> files() {
    return context.fileUploads().stream().filter(file -> !file.fileName().isEmpty()).toList();
  }
}
