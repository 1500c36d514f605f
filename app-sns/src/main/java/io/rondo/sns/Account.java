package io.rondo.sns;

import io.rondo.core.identity.NodeId;
import io.rondo.sns.foaf.FoafProfile;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A member's own account. */
public interface Account {
  /** Replaces the profile. */
  CompletableFuture<Void> setProfile(Profile profile);

  /** Replaces the picture, which is as public as the profile. */
  CompletableFuture<Void> setPicture(Upload picture);

  /** Takes the picture away. */
  CompletableFuture<Void> removePicture();

  /** Returns the devices, the oldest first. */
  CompletableFuture<List<Device>> devices();

  /**
   * Returns a code for {@link Sns#link} on another device. It works once, within 15 minutes, and
   * while this member stays open.
   *
   * @param wayIn see {@link Invitation#wayIn}
   */
  Invitation linkDevice(String wayIn);

  /**
   * Removes a device that was linked from this one. What it wrote is first copied here, what it
   * writes from then on counts for nothing, and new posts and messages are closed to it.
   */
  CompletableFuture<Void> removeDevice(NodeId device);

  /** Removes any other device in the same way. */
  CompletableFuture<Void> removeDevice(NodeId device, RecoveryCode code);

  /** Returns the profile and the friends as FOAF, for other RDF tools. */
  CompletableFuture<FoafProfile> exportFoaf();

  /**
   * Takes the profile from FOAF, and asks the members whom it names by their account's URI to be
   * friends.
   *
   * @return who was asked
   */
  CompletableFuture<List<Person>> importFoaf(FoafProfile foaf);

  /**
   * Returns the members who give as their home page that of someone whom {@code foaf} knows. Anyone
   * can give any page, so the user must decide whom to ask.
   */
  CompletableFuture<List<Person>> suggestions(FoafProfile foaf);

  /** Writes the profile, the friends and the blog with its files to a new ZIP file, unencrypted. */
  CompletableFuture<Void> exportTo(Path file);

  /**
   * Takes in what {@link #exportTo} wrote, from any account of any club. Posts keep their times and
   * audiences, and those that are here already are passed over.
   *
   * @return how many posts were added
   */
  CompletableFuture<Integer> importFrom(Path file);

  /** Leaves the club for good, and erases what the account has written. */
  CompletableFuture<Void> leave();
}
