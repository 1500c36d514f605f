package io.rondo.sns.account;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import io.rondo.sns.AccountId;
import io.rondo.sns.Profile;
import io.rondo.sns.foaf.FoafPerson;
import io.rondo.sns.foaf.FoafProfile;
import io.rondo.sns.record.Format;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A card with its FOAF document read. */
public record Stated(Card card, Profile profile, Set<AccountId> knows) {
  /** Reads a card. One whose FOAF is malformed, or is about someone else, says nothing. */
  static Optional<Stated> parse(AccountId account, byte[] bytes, Optional<Stated> earlier) {
    try {
      return Format.decode(bytes, Card.class)
          .map(
              card ->
                  earlier
                      .filter(it -> it.card.statement().equals(card.statement()))
                      .map(it -> new Stated(card, it.profile, it.knows))
                      .orElseGet(() -> of(account, card)));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Stated of(AccountId account, Card card) {
    FoafProfile foaf = FoafProfile.parse(card.statement().foaf().getBytes(UTF_8));
    checkArgument(foaf.person().uri().equals(account.uri()));
    return new Stated(
        card,
        profileOf(foaf.person(), card.statement().about()),
        foaf.knows().stream()
            .flatMap(known -> AccountId.ofUri(known.uri()).stream())
            .filter(known -> !known.equals(account))
            .collect(ImmutableSet.toImmutableSet()));
  }

  private static Profile profileOf(FoafPerson person, String about) {
    return new Profile(person.name(), person.nick(), about, person.homepage());
  }

  /** Refuses a profile that nobody could read back. Once decided, it would fail every change. */
  public static void checkStatable(AccountId id, Profile profile) {
    String foaf = new FoafProfile(describe(id, profile), List.of()).toTurtle();
    try {
      var unused = profileOf(FoafProfile.parse(foaf.getBytes(UTF_8)).person(), profile.about());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("once it is written as FOAF, " + e.getMessage(), e);
    }
  }

  /** Returns a profile in FOAF's terms. */
  public static FoafPerson describe(AccountId id, Profile profile) {
    return new FoafPerson(
        id.uri(),
        profile.name(),
        profile.nick(),
        profile.about(),
        profile.homepage(),
        List.of(),
        List.of());
  }
}
