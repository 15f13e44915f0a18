package dev.headroom.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"17,Jürgen,4,2.5", "7,José", "é", "1\u00A0640;16,0", "Åsa,Ørjan,Françoise,€5 – “x”", "ÄÖ,1"})
    void aLineWithFewAccentsKeepsThemInEitherEncoding(String line) {
        for (Charset charset : List.of(UTF_8, Charset.forName("windows-1252"))) {
            byte[] bytes = line.getBytes(charset);
            assertThat(Decoding.text(bytes, 0, bytes.length)).as(charset.name()).isEqualTo(line);
        }
    }
}
