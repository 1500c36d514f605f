package io.rondo.sns.member;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rondo.core.async.Futures;
import io.rondo.sns.Account;
import io.rondo.sns.Upload;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.member.Archive.Entry;
import io.rondo.sns.member.Archive.File;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Reads an {@link Archive} into this account. No entry's name is ever used as a path. */
record Import(Foundation parts, Account account) {
  private static final int MAX_INDEX_BYTES = 256 << 20;
  private static final int PLAIN_POSTS_AT_ONCE = 128;

  CompletableFuture<Integer> read(Path file) {
    return Futures.done()
        .thenCompose(
            ready -> {
              ZipFile zip = open(file);
              return Futures.done()
                  .thenCompose(opened -> restore(zip, indexOf(zip)))
                  .whenComplete((count, failure) -> close(zip));
            });
  }

  private CompletableFuture<Integer> restore(ZipFile zip, Archive index) {
    Map<Boolean, List<Entry>> plain =
        index.posts().stream().collect(partitioningBy(post -> post.files().isEmpty()));
    return account
        .importFoaf(FoafProfile.parse(bytesOf(zip, Archive.FOAF, FoafProfile.MAX_BYTES)))
        .thenCompose(
            asked -> Futures.map(index.picture(), 1, it -> account.setPicture(upload(zip, it))))
        .thenCompose(pictured -> restore(zip, requireNonNull(plain.get(true)), PLAIN_POSTS_AT_ONCE))
        .thenCompose(
            some ->
                restore(zip, requireNonNull(plain.get(false)), 1).thenApply(more -> some + more));
  }

  private CompletableFuture<Integer> restore(ZipFile zip, List<Entry> posts, int width) {
    return Futures.map(
            posts,
            width,
            post ->
                parts
                    .blog()
                    .restore(
                        post.number(),
                        post.toDraft(post.files().stream().map(file -> upload(zip, file)).toList()),
                        post.editedAt()))
        .thenApply(added -> Collections.frequency(added, true));
  }

  /** Checks all that can be checked without reading the files, before anything is changed. */
  private static Archive indexOf(ZipFile zip) {
    byte[] json = bytesOf(zip, Archive.INDEX, MAX_INDEX_BYTES);
    try {
      JsonNode tree = Archive.JSON.readTree(json);
      checkArgument(
          tree.path("rondoSnsExport").asInt() == Archive.FORMAT,
          "it is not of format %s",
          Archive.FORMAT);
      Archive index = Archive.JSON.treeToValue(tree, Archive.class);
      List<File> files = new ArrayList<>(index.picture());
      for (Entry post : index.posts()) {
        files.addAll(post.files());
      }
      files.forEach(
          file -> checkArgument(zip.getEntry(file.entry()) != null, "%s is missing", file.entry()));
      return index;
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Archive.INDEX + " in " + zip.getName() + " is damaged: " + e.getMessage(), e);
    }
  }

  private static Upload upload(ZipFile zip, File file) {
    return new Upload(file.name(), file.mediaType(), bytesOf(zip, file.entry(), Upload.MAX_BYTES));
  }

  private static byte[] bytesOf(ZipFile zip, String name, int most) {
    ZipEntry entry = zip.getEntry(name);
    checkArgument(entry != null, "%s is no export: it has no %s", zip.getName(), name);
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes(most + 1);
      checkArgument(bytes.length <= most, "%s in %s is over %s bytes", name, zip.getName(), most);
      CRC32 sum = new CRC32();
      sum.update(bytes);
      checkArgument(sum.getValue() == entry.getCrc(), "%s in %s is damaged", name, zip.getName());
      return bytes;
    } catch (IOException e) {
      throw new IllegalArgumentException(name + " in " + zip.getName() + " is damaged", e);
    }
  }

  private static ZipFile open(Path file) {
    try {
      return new ZipFile(file.toFile());
    } catch (ZipException | EOFException e) {
      throw new IllegalArgumentException(file + " is not a whole ZIP file", e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  private static void close(ZipFile zip) {
    try {
      zip.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
