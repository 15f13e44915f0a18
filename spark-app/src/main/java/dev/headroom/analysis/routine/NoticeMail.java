package dev.headroom.analysis.routine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.core.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.james.mime4j.codec.EncoderUtil;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.address.Address;
import org.apache.james.mime4j.dom.address.Group;
import org.apache.james.mime4j.dom.address.Mailbox;
import org.apache.james.mime4j.field.Fields;
import org.apache.james.mime4j.message.DefaultMessageBuilder;
import org.apache.james.mime4j.message.DefaultMessageWriter;
import org.apache.james.mime4j.stream.Field;
import org.apache.james.mime4j.stream.MimeConfig;
import org.apache.james.mime4j.stream.RawField;

/** A notice as a mail file. */
final class NoticeMail {
    static final String SUFFIX = ".eml";

    /** Lists a hash of each idle job and each finding of low use that the notice tells of. */
    private static final String SUBJECTS = "X-Headroom-Subjects";

    private static final int LONGEST_NAME = 64;

    /** The longest line that a mail may have, in bytes. */
    private static final int LONGEST_LINE = 998;

    private NoticeMail() {}

    /** Any but a plain lower-case name gets a hash, so that no two users share a file on any file system. */
    static String fileStem(String user) {
        String safe = user.substring(0, Math.min(user.length(), LONGEST_NAME))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9._@-]|^[._-]", "x");
        return safe.equals(user)
                ? safe
                : safe + "+" + DigestUtils.sha256Hex(user).substring(0, 16);
    }

    static void write(
            String text, String user, Set<String> subjects, NoticeSettings rules, Instant now, OutputStream out)
            throws IOException {
        String[] parts = (text.stripLeading() + "\n").split("\n", 2);
        String subject =
                Text.printable(parts[0].replaceFirst("(?i)^Subject:", "").strip());
        Address to = NoticeSettings.address(user, rules.domain())
                .<Address>map(NoticeMail::mailbox)
                .orElseGet(() -> new Group("undisclosed-recipients", List.of()));
        Message message = Message.Builder.of()
                .setFrom(mailbox(rules.from()))
                .setField(Fields.to(to))
                .setDate(Date.from(now))
                // A reader would decode what merely looks like an encoded word.
                .setSubject(
                        subject.contains("=?")
                                ? EncoderUtil.encodeEncodedWord(subject, EncoderUtil.Usage.TEXT_TOKEN)
                                : subject)
                .setField(new RawField("Auto-Submitted", "auto-generated"))
                .setField(new RawField(SUBJECTS, String.join(" ", subjects)))
                .setBody((parts[1].strip() + "\n").replace("\n", "\r\n"), UTF_8)
                .setContentTransferEncoding(encoding(parts[1]))
                .build();
        new DefaultMessageWriter().writeMessage(message, out);
    }

    /** The body stays as it is wherever the format allows, so that the file reads as plain text. */
    private static String encoding(String body) {
        if (body.lines().anyMatch(line -> line.getBytes(UTF_8).length > LONGEST_LINE)) {
            return "quoted-printable";
        }
        return body.chars().allMatch(character -> character < 128) ? "7bit" : "8bit";
    }

    static Set<String> subjects(InputStream mail) throws IOException {
        DefaultMessageBuilder parser = new DefaultMessageBuilder();
        parser.setMimeEntityConfig(MimeConfig.PERMISSIVE);
        Field field = parser.parseHeader(mail).getField(SUBJECTS);
        return field == null
                ? Set.of()
                : Set.copyOf(List.of(field.getBody().strip().split("\\s+")));
    }

    private static Mailbox mailbox(String address) {
        int at = address.indexOf('@');
        return new Mailbox(address.substring(0, at), address.substring(at + 1));
    }
}
