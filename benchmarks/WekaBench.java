import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Answers each line "FILE, tab, CLASSIFIER, tab, OPTION…" with seconds, percent correct, and the
 * seconds of processor time in its one thread.
 */
public class WekaBench {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        String loaded = "";
        Instances data = null;
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t");
            long started = System.nanoTime();
            long used = threads.getCurrentThreadCpuTime();
            if (words.length == 1 || !words[0].equals(loaded)) {
                data = DataSource.read(loaded = words[0]);
                data.setClassIndex(data.numAttributes() - 1);
            }
            double correct = 0;
            if (words.length > 1) {
                String[] options = Arrays.copyOfRange(words, 2, words.length);
                Classifier learner = AbstractClassifier.forName(words[1], options);
                started = System.nanoTime();
                used = threads.getCurrentThreadCpuTime();
                Evaluation evaluation = new Evaluation(data);
                evaluation.crossValidateModel(learner, data, 10, new Random(1));
                learner.buildClassifier(data);
                correct = evaluation.pctCorrect();
            }
            double seconds = (System.nanoTime() - started) / 1e9;
            double processor = (threads.getCurrentThreadCpuTime() - used) / 1e9;
            System.out.println("timed " + seconds + " " + correct + " " + processor);
        }
    }
}
