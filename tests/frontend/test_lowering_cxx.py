"""C++ and the bindings become the IR that ir.h describes."""

import unittest

from lowering import BINDINGS, TestCase


class Classes(TestCase):
    name = "a.cpp"

    def test_constructors_and_members(self):
        text = self.ir(BINDINGS + """
            struct Base { int z = 3; virtual void run() {} };
            struct Side { int y; void touch() { y = 1; } };
            struct A : Base, Side {
                A() : A(1) {}
                A(int given) : n(given) {}
                ~A() { clReleaseMemObject(raw); }
                void run() override { Base::run(); touch(); z = n; step(); }
                void step(int by = 4) {}
                int n; cl::Buffer buffer; cl_mem raw;
            };""", "--records")
        self.assertHolds(
            text,
            "function A::A(this:A*) (block (= (deref this) (construct A::A 1)))",
            "(block (= (member .+0 this) (construct Base::Base)) (= (member .n+16 this) given) "
            "(= (member .buffer+24 this) (construct cl::Buffer[cl_mem])))",
            "function Base::Base(this:Base*) (block (= (member .z+8 this) 3))",
            "function A::run(this:A*) overrides (block (call qualified Base::run this) (call Side::touch (member .+12 this)) "
            "(= (member .z+8 (member .+0 this)) (member .n+16 this)) (call A::step this 4))",
            "record A=40 destructor")

    def test_templates_are_lowered_in_their_instances(self):
        text = self.ir(BINDINGS + """
            template <class T> struct Holder {
                ~Holder() { drop(); }
                void drop() { clReleaseMemObject(held); }
                template <int I, class U> void set(cl_kernel k, U u) { clSetKernelArg(k, I, sizeof(U) + sizeof(T), &u); }
                T held;
            };
            template <class... T> void all(cl::Kernel &k, T... values) { int i = 0; (k.setArg(i++, values), ...); }
            template <class T> void never(T t) { t.unused(); }
            void f(cl::Kernel k) { Holder<cl_mem> h; h.set<2>(k(), 1.f); all(k, 1, 2.f); }""")
        self.assertHolds(text, "function Holder::~Holder(this:Holder<cl_mem>*) (block (call Holder::drop this))",
                         "(api clReleaseMemObject (member .held+0 this))",
                         "(api clSetKernelArg k 2 (+ (sizeof float=4) (sizeof cl_mem=8)) (address u))",
                         "function all(k:cl::Kernel[cl_kernel]&, values:int, values:float)")
        self.assertEqual(text.count("(call cl::Kernel::setArg k"), 2)
        self.assertNotIn("never", text)

    def test_statements(self):
        text = self.assertLowers(BINDINGS + "struct P { int a, b; };\nint next();\nvoid f(std::vector<float> &v, P p)", [
            ("P q, r = p;", "(declare q:P) (declare r:P (construct P p))"),
            ("q = P();", "(= q (init))"),
            ("for (float &x : v) x = v[1];", "(each x:float& v (= x (call std::vector::operator[] v 1)))"),
            ("if (int n = next(); n > 1) throw n;", "(block (declare n:int (call next)) (if (> n 1) (throw n)))"),
            ("while (bool b = next() > 0) ;", "(loop _ (block (declare b:bool (> (call next) 0)) (if b _ (break))))"),
            ("delete[] new (std::nothrow) float[v.size()]();", "(delete (new (call std::vector::size v) (unknown)))"),
            ("new int(3);", "(new _ 3)"),
            ("auto g = [&p, twice = 2](int i) { p.a = i * twice; };", "(declare g:void* (lambda (declare twice:int 2)))"),
            ("auto h = [=, &v] { return p.a + v[0]; };", "(declare h:void* (lambda p))"),
            ("auto &[x, y] = p;", "(declare [x, y]:P& p)"),
            ("y = 1;", "(= (member .y+4 [x, y]) 1)"),
            ("try { g(1); } catch (int e) {}", "(try (block (call g 1)) (block (declare e:int (unknown)) (block)))"),
        ])
        self.assertIn("function lambda(i:int) (block (= (member .a+0 p) (* i twice)))", text)


class Bindings(TestCase):
    name = "a.cpp"

    def test_calls(self):
        text = self.assertLowers(BINDINGS + "void f(cl::Kernel k, cl::Buffer b, cl::CommandQueue q)", [
            ("k.setArg(1, sizeof(&b), &b);", "(call cl::Kernel::setArg k 1 (sizeof cl::Buffer[cl_mem]*=8 (address b)) (address b))"),
            ("q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(8));",
             "(call cl::CommandQueue::enqueueNDRangeKernel q k cl::NullRange (construct cl::NDRange::NDRange 8) cl::NullRange 0 0)"),
            ("cl::KernelFunctor<cl::Buffer &, float> *run;", "(declare run:cl::KernelFunctor<cl::Buffer[cl_mem]&,float>*)"),
            ("auto size = b.getInfo<CL_MEM_SIZE>();", "(declare size:unsigned long (call cl::Memory::getInfo b 0))"),
        ])
        self.assertNotIn("function cl::", text)
        self.assertNotIn("exceptions", text)

    def test_the_first_version(self):
        text = self.ir("""
            #define __CL_ENABLE_EXCEPTIONS
            #define __NO_STD_VECTOR
            #include <CL/cl.hpp>
            void f(cl::Context context, const char *text) {
                cl::vector<cl::Device> devices;
                cl::Program::Sources sources(1, std::make_pair(text, 10));
                cl::size_t<3> origin;
                try { cl::make_kernel<cl::Buffer, int> run(cl::Program(context, sources), "run"); } catch (cl::Error &) {}
            }""")
        self.assertHolds(text, "exceptions\n", "(declare run:cl::make_kernel<cl::Buffer[cl_mem],int>")
        self.assertNotIn("target", text)

    def test_a_copy_in_the_tree_is_a_library(self):
        self.write("vendor/cl.hpp", "#ifndef CL_HPP_\n#define CL_HPP_\n#include <CL/cl.h>\nnamespace cl { class Wrapper {};\n"
                                    "struct Kernel { cl_kernel k; void drop() { clReleaseKernel(k); } }; }\n#endif\n")
        self.write("own/opencl.hpp", "namespace own { inline void drop(cl_kernel k) { clRetainKernel(k); } }\n")
        text = self.ir('#include "vendor/cl.hpp"\n#include "own/opencl.hpp"\nvoid f(cl::Kernel k) { k.drop(); }')
        self.assertHolds(text, "f(k:cl::Kernel[cl_kernel]) (block (call cl::Kernel::drop k))", "clRetainKernel")
        self.assertNotIn("clReleaseKernel", text)


if __name__ == "__main__":
    unittest.main()
