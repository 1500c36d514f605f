package io.rondo.sns.member;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.rondo.core.async.Futures;
import io.rondo.core.identity.NodeId;
import io.rondo.sns.Account;
import io.rondo.sns.Club;
import io.rondo.sns.Device;
import io.rondo.sns.Invitation;
import io.rondo.sns.People;
import io.rondo.sns.Person;
import io.rondo.sns.Profile;
import io.rondo.sns.RecoveryCode;
import io.rondo.sns.Relation;
import io.rondo.sns.Upload;
import io.rondo.sns.account.Facts;
import io.rondo.sns.account.Household.Seat;
import io.rondo.sns.account.Stated;
import io.rondo.sns.foaf.FoafPerson;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.record.StoredFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Account}, over a member's parts. */
record RunningAccount(Foundation parts, People people, Club club, Links links) implements Account {

  @Override
  public CompletableFuture<Void> setProfile(Profile profile) {
    Stated.checkStatable(parts.me(), profile);
    return parts.self().change(facts -> facts.setProfile(profile));
  }

  @Override
  public CompletableFuture<Void> setPicture(Upload picture) {
    return parts
        .persons()
        .requireMember()
        .thenCompose(allowed -> parts.files().put(picture))
        .thenCompose(this::replacePicture);
  }

  @Override
  public CompletableFuture<Void> removePicture() {
    return replacePicture(null);
  }

  private CompletableFuture<Void> replacePicture(@Nullable StoredFile picture) {
    Optional<StoredFile> old = parts.self().facts().picture();
    return parts
        .self()
        .change(facts -> facts.setPicture(picture))
        .thenCompose(stated -> old.map(parts.leftovers()::erase).orElseGet(Futures::done));
  }

  @Override
  public CompletableFuture<List<Device>> devices() {
    return parts
        .self()
        .household()
        .thenApply(
            household ->
                household.seats().stream()
                    .map(this::describe)
                    .sorted(comparing(Device::added))
                    .toList());
  }

  private Device describe(Seat seat) {
    return new Device(
        seat.id(),
        seat.certificate().name(),
        seat.certificate().added(),
        seat.id().equals(parts.pen().device().id()),
        !Removal.isParentOf(seat, parts.pen()));
  }

  @Override
  public Invitation linkDevice(String wayIn) {
    return links.offer(wayIn);
  }

  @Override
  public CompletableFuture<Void> removeDevice(NodeId device) {
    return new Removal(parts, device).asItsParent();
  }

  @Override
  public CompletableFuture<Void> removeDevice(NodeId device, RecoveryCode code) {
    return new Removal(parts, device).with(code);
  }

  @Override
  public CompletableFuture<FoafProfile> exportFoaf() {
    return people
        .friends()
        .thenApply(
            friends ->
                new FoafProfile(
                    Stated.describe(parts.me(), parts.self().facts().profile()),
                    friends.stream().map(it -> Stated.describe(it.id(), it.profile())).toList()));
  }

  @Override
  public CompletableFuture<List<Person>> importFoaf(FoafProfile foaf) {
    return setProfile(completed(parts.self().facts().profile(), foaf.person()))
        .thenCompose(stated -> strangersIn(foaf, person -> person.id().uri()))
        .thenCompose(
            named ->
                Futures.map(
                    named, person -> people.befriend(person.id()).thenApply(asked -> person)));
  }

  @Override
  public CompletableFuture<List<Person>> suggestions(FoafProfile foaf) {
    return strangersIn(foaf, person -> person.profile().homepage());
  }

  private CompletableFuture<List<Person>> strangersIn(
      FoafProfile foaf, Function<Person, String> linkOf) {
    Set<String> known =
        foaf.knows().stream()
            .flatMap(person -> Stream.of(person.uri(), person.homepage()))
            .filter(link -> !link.isEmpty())
            .collect(toSet());
    return club.members()
        .thenApply(
            members ->
                members.stream()
                    .filter(
                        it -> it.relation() == Relation.NONE || it.relation() == Relation.ASKING)
                    .filter(it -> known.contains(linkOf.apply(it)))
                    .toList());
  }

  /** What the file does not give stays as it is. */
  private static Profile completed(Profile old, FoafPerson person) {
    BinaryOperator<String> either = (given, kept) -> given.isBlank() ? kept : given;
    UnaryOperator<String> oneLine = text -> text.replaceAll("[\\s\\p{Cc}]+", " ");
    return new Profile(
        either.apply(oneLine.apply(person.name()), old.name()),
        either.apply(oneLine.apply(person.nick()), old.nick()),
        either.apply(person.about(), old.about()),
        either.apply(person.homepage(), old.homepage()));
  }

  @Override
  public CompletableFuture<Void> exportTo(Path file) {
    return new Export(parts, this, people).write(file);
  }

  @Override
  public CompletableFuture<Integer> importFrom(Path file) {
    return new Import(parts, this).read(file);
  }

  @Override
  public CompletableFuture<Void> leave() {
    return parts
        .prepareToLeave()
        .thenCompose(prepared -> parts.upkeep().settleTickets(Instant.MAX))
        .thenCompose(settled -> parts.self().change(Facts::leave))
        .thenCompose(left -> parts.upkeep().run());
  }
}
