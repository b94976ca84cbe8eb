! Stores that bypass the cache, in tiles so large that they do. ON_ADB keeps "kept" out of them.
! PROCS: 1 2
! FLAGS: -Werror=replicated -O1
! DUMP c: rt_stream_f64(a_
! DUMP c: rt_stream_i32
! DUMP-NOT c: rt_stream_f64(kept_
program streams
  implicit none
  integer, parameter :: n = 2003, m = 2400
  double precision :: a(n,m), b(n,m), kept(n,m)
  integer :: tally(0:n,m), i, j, step
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b, kept, tally

  a = -1
  tally = -1
  forall (i = 1:n, j = 1:m) b(i,j) = mod(i * 7 + j, 19)
  do step = 1, 3
    a(step+1:n-step,:) = b(step:n-step-1,:) + step * b(step+1:n-step,:)
    print *, a(1,9), a(step+1,9), a(n-step,m), a(n,m)
    tally(step:n-1,:) = int(b(step:n-1,:)) + step
    print *, tally(0,2), tally(n,2)
!CDIR ON_ADB(kept)
    kept = b * step
    print *, kept(step,step)
  end do
  print *, sum(a), sum(tally), sum(kept)
end program streams
