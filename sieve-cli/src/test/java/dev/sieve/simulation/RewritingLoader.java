package dev.sieve.simulation;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Loads a second copy of Sieve, in which the calls that reach a clock, a thread or a disk go to the simulation. The
 * product therefore has no seam for them and no switch for a planted fault, and a call that is added later is covered.
 */
final class RewritingLoader extends ClassLoader {
    private final Map<String, Method> replacements = new HashMap<>();
    private final String testClasses =
            getClass().getProtectionDomain().getCodeSource().getLocation().getPath();

    /** Takes the classes whose methods are marked with {@link Replaces}. */
    RewritingLoader(Class<?>... holders) {
        super(RewritingLoader.class.getClassLoader());
        setDefaultAssertionStatus(true);
        for (Class<?> holder : holders) {
            for (Method method : holder.getMethods()) {
                Replaces mark = method.getAnnotation(Replaces.class);
                if (mark != null) replacements.put(keyOf(method, mark), method);
            }
        }
    }

    private static String keyOf(Method method, Replaces mark) {
        Type[] given = Type.getArgumentTypes(method);
        boolean hasReceiver = mark.value() == void.class;
        Type owner = hasReceiver ? given[0] : Type.getType(mark.value());
        String descriptor = Type.getMethodDescriptor(
                Type.getReturnType(method), Arrays.copyOfRange(given, hasReceiver ? 1 : 0, given.length));
        return mark.in() + ":" + owner.getInternalName() + "." + method.getName() + descriptor;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.sieve.")) return super.loadClass(name, resolve);
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        URL file = getResource(name.replace('.', '/') + ".class");
        if (file == null) throw new ClassNotFoundException(name);
        try (InputStream in = file.openStream()) {
            byte[] code = in.readAllBytes();
            if (!file.getPath().startsWith(testClasses))
                code = rewrite(code, name.substring(name.lastIndexOf('.') + 1));
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** A replacement takes and leaves the same on the stack, so the frames stay valid. */
    private byte[] rewrite(byte[] code, String caller) {
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return new Calls(super.visitMethod(access, name, descriptor, signature, exceptions), caller);
                    }
                },
                0);
        return writer.toByteArray();
    }

    private final class Calls extends MethodVisitor {
        private final String caller;

        Calls(MethodVisitor next, String caller) {
            super(Opcodes.ASM9, next);
            this.caller = caller;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            Handle other = replacementOf(owner, name, descriptor);
            if (other == null) super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            else super.visitMethodInsn(Opcodes.INVOKESTATIC, other.getOwner(), name, other.getDesc(), false);
        }

        /** Method references, such as {@code System::nanoTime}, are among the arguments. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (int i = 0; i < arguments.length; i++) {
                if (!(arguments[i] instanceof Handle target)) continue;
                Handle other = replacementOf(target.getOwner(), target.getName(), target.getDesc());
                if (other != null) arguments[i] = other;
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        }

        private Handle replacementOf(String owner, String name, String descriptor) {
            String call = ":" + owner + "." + name + descriptor;
            Method method = replacements.getOrDefault(caller + call, replacements.get(call));
            if (method == null) return null;
            String holder = Type.getInternalName(method.getDeclaringClass());
            return new Handle(Opcodes.H_INVOKESTATIC, holder, name, Type.getMethodDescriptor(method), false);
        }
    }
}
