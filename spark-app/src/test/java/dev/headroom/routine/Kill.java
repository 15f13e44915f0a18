package dev.headroom.routine;

import java.nio.file.Path;
import java.security.Permission;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for SIGKILL within one JVM. After a given number of changes below a folder, every further attempt to
 * create, rename or delete a file there fails, so that no clean-up can run either.
 */
@SuppressWarnings("removal")
public final class Kill extends SecurityManager {
    private final String folder;
    private final AtomicInteger changesLeft;

    private Kill(Path folder, int changes) {
        this.folder = folder.toString();
        changesLeft = new AtomicInteger(changes);
    }

    /** Runs the work, and tells whether it was killed before its end. */
    public static boolean after(int changes, Path folder, Runnable work) {
        Kill kill = new Kill(folder, changes);
        System.setSecurityManager(kill);
        try {
            work.run();
        } catch (Exception e) {
            if (kill.changesLeft.get() >= 0) {
                throw e;
            }
        } finally {
            System.setSecurityManager(null);
        }
        return kill.changesLeft.get() < 0;
    }

    @Override
    public void checkWrite(String file) {
        if (file.startsWith(folder) && changesLeft.decrementAndGet() < 0) {
            throw new SecurityException("killed");
        }
    }

    @Override
    public void checkDelete(String file) {
        checkWrite(file);
    }

    @Override
    public void checkPermission(Permission permission) {}

    @Override
    public void checkPermission(Permission permission, Object context) {}
}
