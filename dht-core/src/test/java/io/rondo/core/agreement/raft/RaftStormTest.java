package io.rondo.core.agreement.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rondo.core.agreement.Linearizability;
import io.rondo.core.sim.Sims;
import java.util.LongSummaryStatistics;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RaftStormTest {
  private static final int SEEDS_TO_CATCH = 5000;

  @Test
  void everySeedIsSafeAndMakesProgressAfterHealing() {
    LongSummaryStatistics answered =
        Sims.seeds()
            .map(seed -> Storm.run(seed, new Rules()).history.answered())
            .summaryStatistics();
    assertThat(answered.getAverage()).as("calls answered in a run").isGreaterThan(30);
  }

  @Test
  void catchesAReadThatNoMajorityConfirmed() {
    assertCaught(
        "not linearizable",
        new Rules() {
          @Override
          boolean isConfirmed(Roster roster, LongPredicate answered) {
            return true;
          }
        });
  }

  @Test
  void catchesAFollowersReadThatTooFewVouchedFor() {
    assertCaught(
        "not linearizable",
        new Rules() {
          @Override
          boolean isVouchedFor(Roster roster, long leader, long enquirer) {
            return true;
          }
        });
  }

  @Test
  void catchesHalfOfTheVotersCountedAsAMajority() {
    assertCaught(
        "safety|completeness|committed",
        new Rules() {
          @Override
          int majority(int voters) {
            return (voters + 1) / 2;
          }
        });
  }

  @Test
  void catchesAVoteForAShorterLog() {
    assertCaught(
        "completeness",
        new Rules() {
          @Override
          boolean isUpToDate(Message.Poll candidate, Log own) {
            return candidate.lastTerm() >= own.lastTerm();
          }
        });
  }

  @Test
  void catchesASecondVoteInATerm() {
    assertCaught(
        "election safety",
        new Rules() {
          @Override
          boolean isFreeToVote(long votedFor, long candidate) {
            return true;
          }
        });
  }

  @Test
  void catchesANewLeaderThatServesBeforeItHasCommitted() {
    assertCaught(
        "not linearizable|safety|completeness",
        new Rules() {
          @Override
          boolean isOfOwnTerm(Log log, long index, long term) {
            return true;
          }
        });
  }

  private static void assertCaught(String check, Rules faulty) {
    assertThatThrownBy(
            () -> LongStream.range(0, SEEDS_TO_CATCH).forEach(seed -> Storm.run(seed, faulty)))
        .hasMessageFindingMatch(check);
  }

  @Test
  void theCheckerTellsGoodHistoriesFromBad() {
    Linearizability history = new Linearizability();
    history.swap(0, 1); // Never answered, so it may take effect late.
    history.answer(history.read(), 0);
    history.answer(history.read(), 1);
    history.check();
    history.answer(history.read(), 0);
    assertThatThrownBy(history::check).hasMessageContaining("not linearizable");
  }
}
