package dev.sieve.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A real folder whose system calls pass through a test, which can watch, change or fail them. */
final class InterceptedRoot extends DiskRoot {
    /**
     * One call on a folder, a file or a file system.
     *
     * @param folder is the folder that the object is, or was opened in
     */
    @SuppressWarnings("ArrayRecordComponent") // A test may change the arguments before the real call.
    record Call(Object target, Path folder, String method, Object[] arguments, Callable<@Nullable Object> real) {
        String name(int index) {
            return (String) arguments[index];
        }

        boolean is(Class<?> type, String wanted) {
            return type.isInstance(target) && method.equals(wanted);
        }
    }

    interface Interceptor {
        @Nullable
        Object intercept(Call call) throws Exception;
    }

    private final Interceptor interceptor;

    private InterceptedRoot(Path path, Interceptor interceptor) {
        super(path);
        this.interceptor = interceptor;
    }

    static Backend view(Path path, Interceptor interceptor) {
        return new DiskBackend(new InterceptedRoot(path, interceptor)).within("", Cancellation.NEVER);
    }

    @Override
    Directory open() throws IOException {
        return (Directory) wrap(Directory.class, super.open(), path);
    }

    private Object wrap(Class<?> type, Object target, Path folder) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
            Object[] arguments = given == null ? new Object[0] : given;
            Object result = interceptor.intercept(new Call(target, folder, method.getName(), arguments, () -> {
                try {
                    return method.invoke(target, arguments);
                } catch (InvocationTargetException e) {
                    throw (Exception) requireNonNull(e.getCause());
                }
            }));
            if (result instanceof Directory) {
                return wrap(
                        Directory.class,
                        result,
                        arguments.length == 0 ? folder : folder.resolve(RawPaths.of((String) arguments[0])));
            }
            boolean handle = result instanceof FileHandle || result instanceof Directory.FileSystemHandle;
            return handle ? wrap(method.getReturnType(), requireNonNull(result), folder) : result;
        });
    }
}
