import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** Answers each line "FILE, tab, CLASSIFIER, tab, OPTION…" with seconds and percent correct. */
public class WekaBench {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        String loaded = "";
        Instances data = null;
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t");
            long started = System.nanoTime();
            if (words.length == 1 || !words[0].equals(loaded)) {
                data = DataSource.read(loaded = words[0]);
                data.setClassIndex(data.numAttributes() - 1);
            }
            double correct = 0;
            if (words.length > 1) {
                String[] options = Arrays.copyOfRange(words, 2, words.length);
                Classifier learner = AbstractClassifier.forName(words[1], options);
                started = System.nanoTime();
                Evaluation evaluation = new Evaluation(data);
                evaluation.crossValidateModel(learner, data, 10, new Random(1));
                learner.buildClassifier(data);
                correct = evaluation.pctCorrect();
            }
            System.out.println("timed " + (System.nanoTime() - started) / 1e9 + " " + correct);
        }
    }
}
