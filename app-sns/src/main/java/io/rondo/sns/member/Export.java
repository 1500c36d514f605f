package io.rondo.sns.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.rondo.core.async.Futures;
import io.rondo.sns.Account;
import io.rondo.sns.People;
import io.rondo.sns.Post;
import io.rondo.sns.PostPage;
import io.rondo.sns.Upload;
import io.rondo.sns.member.Archive.Entry;
import io.rondo.sns.member.Archive.File;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes an {@link Archive}. */
record Export(Foundation parts, Account account, People people) {

  CompletableFuture<Void> write(Path file) {
    return Futures.done()
        .thenCompose(
            ready -> {
              ZipOutputStream zip = create(file);
              return account
                  .exportFoaf()
                  .thenAccept(foaf -> add(zip, Archive.FOAF, foaf.toRdfXml().getBytes(UTF_8)))
                  .thenCompose(
                      written ->
                          writePosts(zip, parts.blog().by(parts.me(), 100), new ArrayList<>()))
                  .thenCompose(posts -> writeIndex(zip, posts))
                  .whenComplete((done, failure) -> finish(zip, file, failure == null));
            });
  }

  private CompletableFuture<List<Entry>> writePosts(
      ZipOutputStream zip, CompletableFuture<PostPage> next, List<Entry> entries) {
    return next.thenCompose(
        page ->
            Futures.map(page.posts(), 1, post -> writePost(zip, post))
                .thenCompose(
                    written -> {
                      entries.addAll(written);
                      return page.next().isEmpty()
                          ? completedFuture(entries)
                          : writePosts(
                              zip, parts.blog().by(parts.me(), 100, page.next().get()), entries);
                    }));
  }

  private CompletableFuture<Entry> writePost(ZipOutputStream zip, Post post) {
    String folder = "files/" + Long.toHexString(post.id().number()) + "/";
    return Futures.map(
            IntStream.range(0, post.attachments().size()).boxed().toList(),
            1,
            index ->
                parts
                    .blog()
                    .download(post.id(), index)
                    .thenApply(found -> found.map(upload -> add(zip, folder + index, upload))))
        .thenApply(
            files ->
                new Entry(
                    post.id().toString(),
                    post.id().time().toString(),
                    post.edited().map(Instant::toString).orElse(""),
                    post.audience().toString(),
                    post.title(),
                    post.text(),
                    files.stream().flatMap(Optional::stream).toList()));
  }

  private CompletableFuture<Void> writeIndex(ZipOutputStream zip, List<Entry> posts) {
    return people
        .picture(parts.me())
        .thenAccept(
            found -> {
              List<File> picture = found.map(it -> add(zip, "files/picture", it)).stream().toList();
              Archive index = new Archive(Archive.FORMAT, picture, posts);
              add(
                  zip,
                  Archive.INDEX,
                  Archive.JSON.valueToTree(index).toPrettyString().getBytes(UTF_8));
            });
  }

  private static ZipOutputStream create(Path file) {
    try {
      Files.createFile(file);
      if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
      return new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot make the new file " + file, e);
    }
  }

  private static File add(ZipOutputStream zip, String prefix, Upload upload) {
    String entry = prefix + "-" + upload.name().replaceAll("(?U)[^\\w.-]", "_");
    add(zip, entry, upload.content());
    return new File(entry, upload.name(), upload.mediaType());
  }

  private static void add(ZipOutputStream zip, String entry, byte[] content) {
    try {
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the export", e);
    }
  }

  /** Half an export must not pass for a whole one. */
  private static void finish(ZipOutputStream zip, Path file, boolean whole) {
    try (zip) {
      if (!whole) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file, e);
    }
  }
}
