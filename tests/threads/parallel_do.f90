! PROCS: 2
! FLAGS: -O1 -fopenmp
! ENV: OMP_NUM_THREADS=2 HPF_GRAIN=2
! DUMP front: do i = 1, 60 independent, new t, new u, reduction total
! DUMP-NOT front: do j = 1, 60 independent
! FLAGS: -O0
! DUMP-NOT front: do i = 1, 60 independent
! OUTPUT: 1830 5130 5490 1 T
program parallel_do
  use omp_lib
  implicit none
  integer :: a(60), link(60), i, j, t, u, total, place, order(60), seen(2)
!HPF$ DISTRIBUTE (BLOCK) :: a, link
  forall (j = 1:60) link(j) = mod(7 * j, 60) + 1
  forall (j = 1:60) a(j) = j
  total = 0
  !$OMP PARALLEL DO DEFAULT(SHARED) PRIVATE(T, & ! a comment
  !$OMP& U, UNKNOWN) &
  !$omp schedule(dynamic, 2) reduction(+ : total)
  do i = 1, 60
    t = a(link(i))
    u = 2 * t
    a(link(i)) = t + u
    total = total + t
  end do
  !$omp end parallel do

  ! These iterations depend on one another.
  place = 0
  !$omp parallel do
  do j = 1, 60
    !$omp critical
    place = place + 1
    order(place) = a(j)
    !$omp end critical
  end do
  seen = 0
  !$omp parallel do firstprivate(seen)
  do j = 1, 60
    seen(mod(j, 2) + 1) = seen(mod(j, 2) + 1) + 1
  end do
  print '(4(i0, 1x), l1)', total, sum(order(16:)), sum(a), omp_get_num_threads(), &
    omp_get_wtime() > 0
end program
