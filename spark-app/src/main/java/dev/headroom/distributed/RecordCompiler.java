package dev.headroom.distributed;

import static org.apache.xbean.asm9.Opcodes.AALOAD;
import static org.apache.xbean.asm9.Opcodes.AASTORE;
import static org.apache.xbean.asm9.Opcodes.ACC_FINAL;
import static org.apache.xbean.asm9.Opcodes.ACC_PUBLIC;
import static org.apache.xbean.asm9.Opcodes.ALOAD;
import static org.apache.xbean.asm9.Opcodes.ANEWARRAY;
import static org.apache.xbean.asm9.Opcodes.ARETURN;
import static org.apache.xbean.asm9.Opcodes.CHECKCAST;
import static org.apache.xbean.asm9.Opcodes.DUP;
import static org.apache.xbean.asm9.Opcodes.GETFIELD;
import static org.apache.xbean.asm9.Opcodes.ILOAD;
import static org.apache.xbean.asm9.Opcodes.INVOKESPECIAL;
import static org.apache.xbean.asm9.Opcodes.INVOKESTATIC;
import static org.apache.xbean.asm9.Opcodes.INVOKEVIRTUAL;
import static org.apache.xbean.asm9.Opcodes.ISTORE;
import static org.apache.xbean.asm9.Opcodes.NEW;
import static org.apache.xbean.asm9.Opcodes.RETURN;
import static org.apache.xbean.asm9.Opcodes.V17;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.time.Instant;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link RecordAccess} that one would write by hand for a record, with the assembler that Spark ships. By
 * reflection, encoding and decoding took more than a third of a large job table's time.
 */
final class RecordCompiler {
    private static final String BASE = Type.getInternalName(RecordAccess.class);

    /** The variable that holds the position of the fields' bits. */
    private static final int BITS = 3;

    private static final Map<Class<?>, String> TAKERS = Map.of(
            String.class, "takeString",
            Instant.class, "takeInstant",
            Double.class, "takeBoxedDouble",
            double.class, "takeDouble",
            boolean.class, "takeFlag");

    private final Constructor<?> constructor;
    private final Field[] fields;
    private final String owner;
    private final ClassWriter code = new ClassWriter(ClassWriter.COMPUTE_MAXS);

    private RecordCompiler(Constructor<?> constructor, Field[] fields) {
        this.constructor = constructor;
        this.fields = fields;
        owner = Type.getInternalName(constructor.getDeclaringClass());
    }

    static RecordAccess compile(Constructor<?> constructor, Field[] fields, ValueCodec[] forms)
            throws ReflectiveOperationException {
        MethodHandles.Lookup inside =
                MethodHandles.privateLookupIn(constructor.getDeclaringClass(), MethodHandles.lookup());
        if (!inside.hasFullPrivilegeAccess()) {
            return new Reflective(constructor, fields, forms);
        }
        byte[] bytes = new RecordCompiler(constructor, fields).assemble();
        return inside.defineHiddenClass(bytes, true, MethodHandles.Lookup.ClassOption.NESTMATE)
                .lookupClass()
                .asSubclass(RecordAccess.class)
                .getConstructor(ValueCodec[].class)
                .newInstance((Object) forms);
    }

    /** For a record from another class loader, such as a notebook's, beside which no class can be defined. */
    static final class Reflective extends RecordAccess {
        private final Constructor<?> constructor;
        private final Field[] fields;

        Reflective(Constructor<?> constructor, Field[] fields, ValueCodec[] forms) {
            super(forms);
            this.constructor = constructor;
            this.fields = fields;
        }

        @Override
        protected @Nullable Object[] values(Object item) {
            @Nullable Object[] values = new Object[fields.length];
            for (int i = 0; i < values.length; i++) {
                Field field = fields[i];
                values[i] = Records.call(() -> field.get(item));
            }
            return values;
        }

        @Override
        protected Object create(@Nullable Object[] values) {
            return Records.call(() -> constructor.newInstance(values));
        }
    }

    private byte[] assemble() {
        code.visit(V17, ACC_PUBLIC | ACC_FINAL, owner + "$Access", null, BASE, null);
        MethodVisitor init = method("<init>", void.class, ValueCodec[].class);
        load(init, 0, 1);
        call(init, INVOKESPECIAL, "<init>", void.class, ValueCodec[].class);
        end(init, RETURN);
        addValues(method("values", Object[].class, Object.class));
        addCreate(method("create", Object.class, Object[].class));
        addWrite(method("write", void.class, Object.class, CodecBuffer.class));
        addRead(method("read", Object.class, CodecBuffer.class));
        return code.toByteArray();
    }

    private void addValues(MethodVisitor method) {
        method.visitLdcInsn(fields.length);
        method.visitTypeInsn(ANEWARRAY, Type.getInternalName(Object.class));
        for (int i = 0; i < fields.length; i++) {
            method.visitInsn(DUP);
            method.visitLdcInsn(i);
            getField(method, i);
            box(method, fields[i].getType());
            method.visitInsn(AASTORE);
        }
        end(method, ARETURN);
    }

    private void addCreate(MethodVisitor method) {
        construct(method, i -> {
            load(method, 1);
            method.visitLdcInsn(i);
            method.visitInsn(AALOAD);
            unbox(method, fields[i].getType());
        });
    }

    private void addWrite(MethodVisitor method) {
        findBits(method, 2, "writeBits");
        for (int i = 0; i < fields.length; i++) {
            Class<?> type = fields[i].getType();
            if (TAKERS.containsKey(type)) {
                loadPlace(method, i, 2);
                getField(method, i);
                call(method, INVOKESTATIC, "put", void.class, CodecBuffer.class, int.class, int.class, type);
            } else {
                loadPlace(method, i, 0, 2);
                getField(method, i);
                box(method, type);
                call(
                        method,
                        INVOKEVIRTUAL,
                        "writeField",
                        void.class,
                        CodecBuffer.class,
                        int.class,
                        int.class,
                        Object.class);
            }
        }
        end(method, RETURN);
    }

    private void addRead(MethodVisitor method) {
        findBits(method, 1, "skipBits");
        construct(method, i -> {
            Class<?> type = fields[i].getType();
            String taker = TAKERS.get(type);
            if (taker != null) {
                loadPlace(method, i, 1);
                call(method, INVOKESTATIC, taker, type, CodecBuffer.class, int.class, int.class);
            } else {
                loadPlace(method, i, 0, 1);
                call(method, INVOKEVIRTUAL, "readField", Object.class, CodecBuffer.class, int.class, int.class);
                unbox(method, type);
            }
        });
    }

    private void findBits(MethodVisitor method, int buffer, String finder) {
        load(method, buffer);
        method.visitLdcInsn(fields.length);
        call(method, INVOKESTATIC, finder, int.class, CodecBuffer.class, int.class);
        method.visitVarInsn(ISTORE, BITS);
    }

    /** The variables, and then where the column's bit is. */
    private static void loadPlace(MethodVisitor method, int column, int... variables) {
        load(method, variables);
        method.visitVarInsn(ILOAD, BITS);
        method.visitLdcInsn(column);
    }

    private void construct(MethodVisitor method, IntConsumer argument) {
        method.visitTypeInsn(NEW, owner);
        method.visitInsn(DUP);
        for (int i = 0; i < fields.length; i++) {
            argument.accept(i);
        }
        method.visitMethodInsn(INVOKESPECIAL, owner, "<init>", Type.getConstructorDescriptor(constructor), false);
        end(method, ARETURN);
    }

    /** Of the method's first argument. */
    private void getField(MethodVisitor method, int column) {
        load(method, 1);
        method.visitTypeInsn(CHECKCAST, owner);
        method.visitFieldInsn(GETFIELD, owner, fields[column].getName(), Type.getDescriptor(fields[column].getType()));
    }

    private static void box(MethodVisitor method, Class<?> type) {
        if (type.isPrimitive()) {
            Class<?> box = boxOf(type);
            method.visitMethodInsn(INVOKESTATIC, Type.getInternalName(box), "valueOf", descriptor(box, type), false);
        }
    }

    private static void unbox(MethodVisitor method, Class<?> type) {
        String box = Type.getInternalName(boxOf(type));
        method.visitTypeInsn(CHECKCAST, box);
        if (type.isPrimitive()) {
            method.visitMethodInsn(INVOKEVIRTUAL, box, type.getName() + "Value", descriptor(type), false);
        }
    }

    private static Class<?> boxOf(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    private MethodVisitor method(String name, Class<?> result, Class<?>... parameters) {
        return code.visitMethod(ACC_PUBLIC, name, descriptor(result, parameters), null, null);
    }

    private static void load(MethodVisitor method, int... variables) {
        for (int variable : variables) {
            method.visitVarInsn(ALOAD, variable);
        }
    }

    /** A method of {@link RecordAccess}. */
    private static void call(MethodVisitor method, int how, String name, Class<?> result, Class<?>... parameters) {
        method.visitMethodInsn(how, BASE, name, descriptor(result, parameters), false);
    }

    private static String descriptor(Class<?> result, Class<?>... parameters) {
        return MethodType.methodType(result, parameters).toMethodDescriptorString();
    }

    private static void end(MethodVisitor method, int instruction) {
        method.visitInsn(instruction);
        method.visitMaxs(0, 0);
    }
}
