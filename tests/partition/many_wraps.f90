! Statements with more periodic subscripts than can be split at once, and dense blocks.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
program many_wraps
  implicit none
  integer, allocatable :: f(:,:,:), g(:,:,:)
!HPF$ DISTRIBUTE f(*,BLOCK,BLOCK)
!HPF$ ALIGN g WITH f
  integer :: e(5,5,5,11), w(5,5,5,11), d(5,5)
!HPF$ DISTRIBUTE (*,*,*,BLOCK) :: e, w
  integer :: n, i, j, k, l, im, ip, jm, jp

  n = 7 + command_argument_count()
  allocate(f(n,n,n), g(n,n,n))
  forall (k = 1:n, i = 1:n, j = 1:n) f(k,i,j) = mod(k + i*i + 5*j*k, 17)
  do j = 1, n
    jm = modulo(j - 2, n) + 1
    jp = mod(j, n) + 1
    do i = 1, n
      im = modulo(i - 2, n) + 1
      ip = mod(i, n) + 1
      do k = 1, n
        g(k,i,j) = f(k,im,j) + 2*f(k,ip,j) + 3*f(k,i,jm) + 5*f(k,i,jp) - f(mod(k, n) + 1,im,jp)
        if (f(k,im,jm) > f(k,ip,j)) g(k,i,j) = -g(k,i,j)
      end do
    end do
  end do
  print *, sum(g*f), g(n,1,n), g(1,n,1)

  forall (i = 1:5, j = 1:5) d(i,j) = i - 2*j
  forall (i = 1:5, j = 1:5, k = 1:5, l = 1:11) e(i,j,k,l) = mod(i*j + k*l, 13)
  do l = 1, 11
    forall (i = 1:5, j = 1:5, k = 1:5) w(i,j,k,l) = sum(d(:,i)*e(:,j,k,l) + d(k,:)*e(i,j,:,l))
  end do
  print *, sum(w*e), w(2,3,4,11)
end program
