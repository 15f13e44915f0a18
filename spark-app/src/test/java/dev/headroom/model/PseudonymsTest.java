package dev.headroom.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The expected values are those that release d68f50f gives. */
class PseudonymsTest {
    private final Pseudonyms names = new Pseudonyms("0123456789abcdef");

    @Test
    void resultsKeepTheReleasedPseudonyms() {
        Job job = new Job(
                "default",
                "17",
                0,
                null,
                "alice",
                "physics",
                null,
                "tränen",
                null,
                null,
                List.of(),
                JobState.UNKNOWN,
                false,
                0,
                null,
                null,
                null,
                null,
                0,
                null,
                0,
                0,
                null,
                null,
                List.of());
        assertThat(names.apply(job))
                .extracting(Job::jobId, Job::user, Job::account, Job::jobName)
                .containsExactly("job-b7vfkwvhfc", "user-89j40ovpzg", "account-mkd6el98a7", "app-fb5m085163");
    }

    @Test
    void packagesKeepTheReleasedPseudonyms() {
        assertThat(names.collected("alice")).isEqualTo("pfdbf8b1cacd3d578");
        assertThat(names.collected("tränen")).isEqualTo("pb4cebf5c89dcbfa9");
    }
}
