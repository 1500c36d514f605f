package io.rondo.sns.record;

import io.rondo.core.BlobId;
import io.rondo.core.identity.NodeId;
import java.util.concurrent.CompletableFuture;

/** All that one device has written, taken as a whole. */
public record Estate(Pen pen, Catalog catalog, Documents documents, Uploads files) {
  /** Copies another device's documents and files to this one, so that it can be removed. */
  public CompletableFuture<Void> adopt(NodeId device) {
    return catalog.forEach(
        device,
        item ->
            item.blob()
                ? files.adopt(device, new BlobId(item.name()))
                : documents.adopt(device, item.name()));
  }

  /** Erases this device's documents and files. */
  public CompletableFuture<Void> erase() {
    return catalog
        .forEach(
            pen.device().id(),
            item ->
                item.blob() ? files.erase(new BlobId(item.name())) : documents.erase(item.name()))
        .thenCompose(erased -> catalog.clear());
  }
}
