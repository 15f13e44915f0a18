package dev.headroom.distributed;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;

/** Converts objects to bytes and back with Java serialization, so that they travel under any Spark serializer. */
public final class JavaSerialization {
    private JavaSerialization() {}

    public static byte[] wrap(Serializable value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <T extends Serializable> T open(byte[] parcel) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(parcel))) {
            return (T) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("cannot read what a task sent", e);
        }
    }
}
